"""The one place that picks adapters. Everything is built, and imported, on first use."""

from picoline.wiring.comparing import ComparingWiring
from picoline.wiring.define import DefineWiring
from picoline.wiring.meaning import MeaningWiring
from picoline.wiring.research import ResearchWiring
from picoline.wiring.searches import SearchesWiring


class App(ComparingWiring, DefineWiring, ResearchWiring, SearchesWiring, MeaningWiring):
    """Every service, over the adapters that the settings call for."""
