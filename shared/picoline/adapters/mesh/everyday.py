"""Words that are somebody's name for a drug or disease, but mean something else in a sentence.

The lists are model-labelled.
"""

from pathlib import Path

from picoline.language.folding import key


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(key, words.split()))


FUNCTION_WORDS = _keys("""
    a about after against all also among an and any are as at be been before being between both but by can
    could did do does during each for from had has have he her him his how i if in into is it its may me might
    more most much must my no nor not of on one only or other our out over per same shall she should so some
    such than that the their them then there these they this those to under up upon us versus very vs was we
    were what when where whether which while who whom whose why will with within without would yes you your
""")

OTHER_MEANINGS = _keys("""
    today tomorrow alert commit muse plan control balance relief complete react ever thought gave couple
    feeling lord door daughter condition ability opinion generation gift dress combined talent household
    rating pot regret dispute arc dish caring corn insight strain disorder influential sentiment lamb ritual
    curiosity incentive wit infectious prop pest fargo amelia dialect mono aura vita char kendrick sesame
    arson mop cello feral palin whim clam val pal misinformation
""")


def missing_names() -> list[tuple[str, str]]:
    """Each with its descriptor's id."""
    lines = Path(__file__).with_name("missing_names.tsv").read_text("utf-8").splitlines()
    return [(name, of) for name, _, of in (line.partition("\t") for line in lines) if of]
