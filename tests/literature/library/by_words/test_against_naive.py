"""Random queries find what a plain reading of every record finds."""

import random
import re
from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from picoline.core.ports.articles import Article
from picoline.search.syntax.tree import TIAB, And, Field, Heading, Near, Not, Or, Term
from picoline.wiring import App

WORDS = ["card", "cardiac", "cord", "renal", "renin", "gout", "or"]
PATTERNS = [*WORDS, "card*", "ren*", "c*d", "*al", "c#rd", "card???", "ren*n", "absent"]
BELOW = {
    "Heart Diseases": {"Heart Diseases", "Heart Failure"},
    "Heart Failure": {"Heart Failure"},
    "Gout": {"Gout"},
}

phrases = st.lists(st.sampled_from(PATTERNS), min_size=1, max_size=3).map(tuple)
fields = st.sampled_from([TIAB, frozenset({Field.TITLE}), frozenset({Field.TEXT})])
nears = st.builds(
    lambda words, where, gap, ordered: Near(tuple(Term((word,), where) for word in words), gap, ordered),
    st.lists(st.sampled_from(PATTERNS), min_size=2, max_size=3),
    fields,
    st.integers(0, 3),
    st.booleans(),
)
headings = st.builds(Heading, st.sampled_from(list(BELOW)), st.booleans(), st.booleans())
trees = st.recursive(
    st.builds(Term, phrases, fields) | nears | headings,
    lambda node: (
        st.builds(And, st.tuples(node, node))
        | st.builds(Or, st.tuples(node, node))
        | st.builds(Not, node, node)
    ),
    max_leaves=5,
)


def articles():
    chance = random.Random(1)

    def text(most):
        return "".join(
            chance.choice(WORDS).title() + chance.choice([" ", "-", ", "])
            for _ in range(chance.randint(1, most))
        )

    return [
        Article(
            pmid=str(number),
            title=text(4),
            abstract=text(8),
            keywords=[text(2), text(2)],
            mesh=[
                chance.choice(["", "*"]) + name for name in chance.sample(list(BELOW), chance.randint(0, 2))
            ],
        )
        for number in range(1, 61)
    ]


def values(article, where):
    texts = [article.title]
    texts += [article.abstract, *article.keywords] if where != {Field.TITLE} else []
    texts += article.mesh if where == {Field.TEXT} else []
    return [re.findall("[a-z]+", text.lower()) for text in texts]


def fits(pattern, word):
    return re.fullmatch(pattern.replace("*", ".*").replace("?", ".?").replace("#", "."), word)


def holds(node, article):
    match node:
        case And():
            return all(holds(part, article) for part in node.operands)
        case Or():
            return any(holds(part, article) for part in node.operands)
        case Not():
            return holds(node.keep, article) and not holds(node.drop, article)
        case Heading():
            names = {name.strip("*") for name in article.mesh if "*" in name or not node.major}
            return bool(names & (BELOW[node.name] if node.explode else {node.name}))
        case Term():
            return any(
                all(map(fits, node.words, words[start:]))
                for words in values(article, node.fields)
                for start in range(len(words) - len(node.words) + 1)
            )
    return any(
        all(fits(part.words[0], words[place]) for part, place in zip(node.operands, places, strict=True))
        for words in values(article, node.operands[0].fields)
        for places in permutations(range(len(words)), len(node.operands))
        if max(places) - min(places) + 1 - len(places) <= node.gap
        and (not node.ordered or list(places) == sorted(places))
    )


def test_the_index_agrees_with_reading_every_record():
    app, records = App(), articles()
    project_id = app.projects.named("default").id
    assert app.library.add(project_id, records, source="test").added == len(records)
    pmids = [article.pmid for article in records]

    @given(trees)
    def check(node):
        expected = {article.pmid for article in records if holds(node, article)}
        assert app.library_search.matching(project_id, node, pmids) == expected

    check()
