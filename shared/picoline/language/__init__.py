"""Reads words once for every feature, and puts Czech and Hebrew into English."""
