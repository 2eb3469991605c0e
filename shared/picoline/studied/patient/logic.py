"""Three-valued logic that keeps its reasons. None is unknown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Finding:
    holds: bool | None
    reason: str
    facts: frozenset[str] = frozenset()
    """Those it rests on."""

    def negated(self) -> "Finding":
        return self if self.holds is None else replace(self, holds=not self.holds)

    def doubted(self, why: str) -> "Finding":
        return self if self.holds is None else unknown(f"{self.reason} {why}")


def unknown(reason: str) -> Finding:
    return Finding(None, reason)


def all_of(findings: Sequence[Finding]) -> Finding:
    failed = [finding for finding in findings if finding.holds is False]
    return agreed(failed or findings)


def any_of(findings: Sequence[Finding]) -> Finding:
    return all_of([finding.negated() for finding in findings]).negated()


def agreed(findings: Sequence[Finding]) -> Finding:
    """What holds however the parts are joined."""
    if open_ones := [finding for finding in findings if finding.holds is None]:
        return unknown(_reasons(open_ones[:3]))
    if len({finding.holds for finding in findings}) != 1:
        return unknown(f"{_reasons(findings)} The wording does not settle how these combine.")
    return Finding(findings[0].holds, _reasons(findings), frozenset().union(*(f.facts for f in findings)))


def _reasons(findings: Sequence[Finding]) -> str:
    return " ".join(dict.fromkeys(finding.reason for finding in findings if finding.reason))
