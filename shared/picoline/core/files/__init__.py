"""Files in and out: bytes to text, and text that stays text in a spreadsheet or in Markdown."""
