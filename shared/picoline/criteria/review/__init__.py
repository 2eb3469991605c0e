"""People's decisions about extracted criteria, kept beside a batch that never changes."""
