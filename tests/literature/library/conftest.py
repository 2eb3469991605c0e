"""Lets a test ask for the emulators."""

from tests.emulators import cloud_env, cloud_project, emulators  # noqa: F401
