"""The Define chat."""

from picoline.wiring.searching import SearchingWiring


class DefineWiring(SearchingWiring):
    pass
