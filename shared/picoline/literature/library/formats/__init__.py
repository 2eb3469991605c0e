"""Files of references: `reading.read_file` in, `writing.FORMATS` out."""
