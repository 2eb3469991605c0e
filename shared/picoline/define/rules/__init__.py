"""The Define dialogue without a model."""

from picoline.define.rules.engine import RulesEngine

__all__ = ["RulesEngine"]
