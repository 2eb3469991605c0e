"""The Define dialogue without a model."""
