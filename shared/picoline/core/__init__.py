"""What every part stands on: errors, settings, ports, stored records, jobs and projects."""
