"""Sources of criteria other than a PDF."""
