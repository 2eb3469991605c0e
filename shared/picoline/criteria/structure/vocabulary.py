"""The cue file that structure is read with."""

from picoline.language.cues import Cues

cue = Cues(__file__)
