"""Things the user could send next."""

from collections.abc import Collection, Mapping

from picoline.core.frameworks import Framework, FrameworkField
from picoline.core.messages import say
from picoline.define.guidance.fields import CHANGE, REMOVE, SKIP, FieldWords, by_role
from picoline.language.rendering import Language


def missing_fields(framework: Framework, settled: Collection[str]) -> list[FrameworkField]:
    """In the order to ask about them: those that the search needs come first."""
    missing = (field for field in framework.fields if field.key not in settled)
    return sorted(missing, key=lambda field: field.key not in framework.searched)


def suggested_prompts(
    framework: Framework,
    fields: Mapping[str, str],
    language: Language,
    asked: str | None = None,
    skipped: Collection[str] = (),
) -> list[str]:
    """For the field that was `asked` about, or else the next empty one that was not skipped."""
    words = FieldWords(language)
    filled = {key for key in framework.keys if fields.get(key, "").strip()}
    missing = missing_fields(framework, {*filled, *skipped} if filled else ())
    if not missing:
        given = [field for field in framework.fields if field.key in filled]
        other = next(each for each in words.examples(given[-1]) if each != fields[given[-1].key])
        spare = [words.command(REMOVE, field) for field in given if field.key not in framework.searched]
        return [words.command(CHANGE, given[-1], other), *spare[:1], say(language, "Help")]
    field = next((each for each in missing if each.key == asked), missing[0])
    answers = [words.labelled(field, example) for example in words.examples(field)]
    if not filled:
        return [_opener(framework, language), *answers]
    needed = field.key in framework.searched
    return [*answers, say(language, "Help") if needed else words.command(SKIP, field)]


def _opener(framework: Framework, language: Language) -> str:
    words = FieldWords(language)
    searched = [field for field in framework.fields if field.key in framework.searched]
    labelled = "; ".join(words.labelled(field, words.examples(field)[0]) for field in searched)
    if any(field.role == "context" for field in searched):
        return labelled
    openers = by_role()["openers"]
    return next((say(language, openers[field.role]) for field in searched if field.role in openers), labelled)
