"""Things in a well-formed strategy that are probably not what its author meant."""

from picoline.core.ports.vocabulary import Vocabulary
from picoline.search.syntax.tree import Heading, Ref, Strategy, Term, walk
from picoline.search.syntax.wildcards import is_short


def lint(strategy: Strategy, vocabulary: Vocabulary | None = None) -> list[str]:
    warnings = []
    for line in strategy.lines:
        for node in walk(line.node):
            if isinstance(node, Term) and is_short(node):
                warnings.append(
                    f"Line {line.number}: in {node.text}, PubMed needs four characters before a wildcard."
                )
            elif isinstance(node, Heading) and vocabulary and (note := _check_heading(node.name, vocabulary)):
                warnings.append(f"Line {line.number}: {note}")
    if unused := unused_lines(strategy):
        subject = f"Lines {', '.join(map(str, unused))} are" if len(unused) > 1 else f"Line {unused[0]} is"
        warnings.append(f"{subject} never used by the last line, and so NOT part of the search.")
    return list(dict.fromkeys(warnings))


def unused_lines(strategy: Strategy) -> list[int]:
    used = {len(strategy.lines)}
    for line in reversed(strategy.lines):
        if line.number in used:
            used.update(node.line for node in walk(line.node) if isinstance(node, Ref))
    return [line.number for line in strategy.lines if line.number not in used]


def _check_heading(name: str, vocabulary: Vocabulary) -> str:
    concepts = vocabulary.lookup(name)
    if any(_key(concept.heading) == _key(name) and concept.is_descriptor for concept in concepts):
        return ""
    if concepts and not concepts[0].is_descriptor:
        return f"“{name}” is a supplementary concept, not a MeSH heading. Search it as a substance."
    nearest = concepts or vocabulary.similar(name, 1)
    return f"“{name}” is not a MeSH heading." + (f" Did you mean “{nearest[0].heading}”?" if nearest else "")


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
