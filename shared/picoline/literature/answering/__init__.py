"""Answers whose every claim rests on the words of a retrieved abstract."""

from picoline.literature.answering.answer import Answer, write_answer
from picoline.literature.answering.topic import english_topic

__all__ = ["Answer", "english_topic", "write_answer"]
