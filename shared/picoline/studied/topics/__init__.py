"""Finding a topic, such as "dialysis", in the words of a criterion."""

from picoline.studied.topics.topic import Topic

__all__ = ["Topic"]
