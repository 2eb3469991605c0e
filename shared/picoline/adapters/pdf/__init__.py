"""Reads PDFs as positioned lines, and marks them up, with PyMuPDF."""

from picoline.adapters.pdf.reader import PyMuPdfReader

__all__ = ["PyMuPdfReader"]
