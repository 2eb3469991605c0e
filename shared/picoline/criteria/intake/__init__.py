"""Protocols as they come in: files, pasted text and registry records, and what each says of itself."""
