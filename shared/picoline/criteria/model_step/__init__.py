"""What a model may add to an extraction. Code checks everything it says against the source."""
