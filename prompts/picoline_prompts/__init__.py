"""Jinja2 templates for every prompt Picoline sends to a model."""
