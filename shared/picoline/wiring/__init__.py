"""The one place that picks adapters. Everything is built, and imported, on first use."""

from picoline.wiring.criteria import CriteriaWiring
from picoline.wiring.define import DefineWiring


class App(CriteriaWiring, DefineWiring):
    """Every service, over the adapters that the settings call for."""
