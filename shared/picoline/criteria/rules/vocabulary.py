"""The cue file of the annotation rules."""

from picoline.language.cues import Cues

CUES = Cues(__file__)
