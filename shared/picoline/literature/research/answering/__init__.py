"""Answers whose every claim rests on the words of a retrieved abstract."""
