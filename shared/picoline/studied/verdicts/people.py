"""Age and sex, which the registry also states in fields of its own."""

from collections.abc import Callable
from functools import partial

from picoline.studied.records import Cell, EligibleRange, Verdict
from picoline.studied.verdicts.cues import cue, has
from picoline.studied.verdicts.prepared_trial import Finding, Limit, Reading
from picoline.studied.verdicts.ranges import binding, in_words, restricted
from picoline.studied.verdicts.stance import Stance

_IN_A_YEAR = {"year": 1, "month": 12, "week": 52.18, "day": 365.25, "hour": 8766, "minute": 525_960}
_ADULT, _OLD = 18, 65
_OPENING = 40
"""Characters within which a criterion names whom it is about."""
_ONLY = {"FEMALE": "female only", "MALE": "male only"}


def is_age(limit: Limit) -> bool:
    return has("age", limit.name)


def age(reading: Reading) -> Cell:
    own = [limit for limit in reading.limits if is_age(limit) and _is_own_age(limit)]
    limits = binding(own)
    registered = _registered_age(reading)
    if not limits or (registered and limits[0].stance is Stance.OPTION):
        return registered or reading.silent()
    cell = restricted(reading, limits)
    return cell if cell.range or not registered else registered


def sex(reading: Reading) -> Cell:
    registry = reading.trial.batch.registry_limits
    registered = (registry.sex or "").upper() if registry else ""
    said = _sexes_named(reading, count_passing=not registered)
    who = registered or next((each for each in ("ALL", "FEMALE", "MALE") if said[each]), "")
    if not registered and said["FEMALE"] and said["MALE"]:
        who, said["ALL"] = "ALL", said["ALL"] or [*said["FEMALE"], *said["MALE"]]
    if who not in said:
        return reading.silent()
    verdict: Verdict = "allowed" if who == "ALL" else "restricted"
    if said[who]:
        return reading.cell(verdict, said[who], _ONLY.get(who))
    quote = registry.sex if registry else None
    return Cell(trial=reading.trial.name, verdict=verdict, quote=quote, limit=_ONLY.get(who))


def _one_sex(wanted: str, reading: Reading) -> Cell:
    cell = sex(reading)
    if cell.verdict != "restricted":
        return cell
    return cell.model_copy(update={"verdict": "required" if cell.limit == _ONLY[wanted] else "excluded"})


def _age_group(first: float, past: float, reading: Reading) -> Cell:
    """People from the first age to just under the other."""
    cell = age(reading)
    if not cell.range:
        return cell
    scale = _IN_A_YEAR.get((cell.range.unit or "year").lower().removesuffix("s"), 1)
    low, high = (None if end is None else end / scale for end in (cell.range.low, cell.range.high))
    if (low is not None and low >= past) or (high is not None and high <= first):
        return cell.model_copy(update={"verdict": "excluded"})
    if (low or 0) >= first and (past == float("inf") or (high is not None and high <= past)):
        return cell.model_copy(update={"verdict": "required"})
    return cell if any(end and first < end < past for end in (low, high)) else reading.silent()


def _is_own_age(limit: Limit) -> bool:
    """Not the age that defines menopause, or a relative's, or the age below which a parent signs."""
    if has("age_of_assent", limit.quote) and not has("demands", limit.context):
        return False
    is_detail = limit.criterion.parent_id is not None or len(limit.context) > _OPENING
    return not has("not_own_age", limit.quote if is_detail else limit.context)


def _registered_age(reading: Reading) -> Cell | None:
    registry = reading.trial.batch.registry_limits
    if not registry:
        return None
    low, high = _years(registry.minimum_age), _years(registry.maximum_age)
    if low is None and high is None:
        return None
    eligible = EligibleRange(low=low, high=high, unit="years")
    return Cell(
        trial=reading.trial.name,
        verdict="restricted",
        quote=registry.maximum_age if low is None else registry.minimum_age,
        limit=in_words("age", eligible),
        range=eligible,
    )


def _years(field: str | None) -> float | None:
    number, _, unit = (field or "").lower().partition(" ")
    scale = _IN_A_YEAR.get(unit.removesuffix("s"))
    return round(int(number) / scale, 3) if scale and number.isdecimal() else None


def _sexes_named(reading: Reading, *, count_passing: bool) -> dict[str, list[Finding]]:
    said: dict[str, list[Finding]] = {"ALL": [], "FEMALE": [], "MALE": []}
    in_passing: dict[str, list[Finding]] = {"FEMALE": [], "MALE": []}
    for criterion in (each for each in reading.criteria if each.criteria_type == "inclusion"):
        if both := cue("any_sex").search(criterion.text):
            said["ALL"].append(reading.finding(criterion, *both.span()))
        for who, passing in in_passing.items():
            if found := cue(who.lower()).search(criterion.text):
                finding = reading.finding(criterion, *found.span())
                is_rule = finding.stance is Stance.NEEDED and not has("about_fertility", finding.quote)
                if is_rule and found.start() < _OPENING and not criterion.parent_id:
                    said[who].append(finding)
                if not has("partner", criterion.text[max(0, found.start() - 20) : found.end() + 20]):
                    passing.append(finding)
    if count_passing and not any(said.values()) and all(in_passing.values()):
        said["ALL"] = [in_passing["FEMALE"][0], in_passing["MALE"][0]]
    return said


ABOUT_PEOPLE: dict[str, Callable[[Reading], Cell]] = {
    name: judge
    for names, judge in (
        ("age", age),
        ("sex,gender", sex),
        ("women,woman,female", partial(_one_sex, "FEMALE")),
        ("men,man,male", partial(_one_sex, "MALE")),
        ("child,children,pediatric,pediatric patient,minor", partial(_age_group, 0, _ADULT)),
        ("elderly,older adult,older people,older patient", partial(_age_group, _OLD, float("inf"))),
    )
    for name in names.split(",")
}
