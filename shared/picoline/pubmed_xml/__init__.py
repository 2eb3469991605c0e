"""Reads PubMed's XML, whether it is a reply or a saved file."""

from picoline.pubmed_xml.stream import read_articles

__all__ = ["read_articles"]
