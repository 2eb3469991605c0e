"""Trials set side by side."""

from picoline.wiring.linking import LinkingWiring


class ComparingWiring(LinkingWiring):
    pass
