"""The cue file that questions are read with."""

from picoline.language.cues import Cues

CUES = Cues(__file__)
