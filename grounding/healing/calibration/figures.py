"""Trials of the healer, the rates that a profile gets on them, and the profile to recommend."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from grounding.healing.calibration.tiers import Scenario
from grounding.healing.healer import Healer
from grounding.healing.profiles import DEFAULT_PROFILE, PROFILES, Profile
from grounding.healing.proposal import Proposal

_SWEEP = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99)
_TOLERATED = 0.005  # of all accepted heals
_WORTH_IT = 0.02  # the recall that a bolder profile must add


class Trial(NamedTuple):
    tier: str
    survives: bool
    found: Proposal  # without its nodes, which would keep every changed screen in memory
    is_right: bool


@dataclass(frozen=True)
class Figures:
    scenarios: int
    surviving: int
    right: int
    wrong: int  # a surviving target healed to another node
    false: int  # a target that is gone, healed

    @property
    def removed(self) -> int:
        return self.scenarios - self.surviving

    @property
    def rates(self) -> dict[str, float | None]:
        """The rates by name. One is None if there is nothing to divide by."""
        accepted = self.right + self.wrong + self.false
        shares = {
            "precision": (self.right, accepted),
            "recall": (self.right, self.surviving),
            "false_heal_rate": (self.wrong + self.false, accepted),
            "review_rate": (self.scenarios - accepted, self.scenarios),
        }
        return {name: part / whole if whole else None for name, (part, whole) in shares.items()}


def attempt(healer: Healer, scenario: Scenario, crowded: bool = False) -> Trial:
    now, successor = scenario.build(crowded)
    found = healer.weigh(scenario.was, scenario.target, now)
    is_right = found.match is not None and found.match.node is not None and found.match.node.number == successor
    kept = Proposal(found.match and replace(found.match, node=None), found.lead)
    return Trial(scenario.tier.name, successor is not None, kept, is_right)


def figures(trials: Iterable[Trial], profile: Profile = PROFILES[DEFAULT_PROFILE]) -> Figures:
    tried = list(trials)
    accepted = [trial for trial in tried if trial.found.answer(profile).match]
    return Figures(
        scenarios=len(tried),
        surviving=sum(trial.survives for trial in tried),
        right=sum(trial.is_right for trial in accepted),
        wrong=sum(trial.survives and not trial.is_right for trial in accepted),
        false=sum(not trial.survives for trial in accepted),
    )


def by_tier(trials: Sequence[Trial], profile: Profile = PROFILES[DEFAULT_PROFILE]) -> dict[str, Figures]:
    tiers = dict.fromkeys(trial.tier for trial in trials)
    return {tier: figures((trial for trial in trials if trial.tier == tier), profile) for tier in tiers}


def sweep(trials: Sequence[Trial]) -> dict[float, Figures]:
    """The figures at each confidence threshold, with the default profile's lead."""
    return {bar: figures(trials, replace(PROFILES[DEFAULT_PROFILE], confidence=bar)) for bar in _SWEEP}


def recommend(trials: Sequence[Trial]) -> tuple[str, str]:
    """A profile and the reason. A false heal costs far more than a refusal."""
    careful, usual, bold = (figures(trials, PROFILES[name]) for name in ("conservative", "balanced", "aggressive"))
    if (usual.rates["false_heal_rate"] or 0) > _TOLERATED and _mistakes(careful) < _mistakes(usual):
        return "conservative", (
            f"It makes {_mistakes(careful)} false heals where balanced makes {_mistakes(usual)}, "
            f"and finds {careful.right} of {careful.surviving} surviving targets to balanced's {usual.right}."
        )
    if _mistakes(bold) == 0 and bold.removed and bold.right - usual.right > _WORTH_IT * usual.surviving:
        return "aggressive", (
            f"It finds {bold.right} of {bold.surviving} surviving targets to balanced's {usual.right}, "
            f"with no false heal in {bold.scenarios} scenarios."
        )
    return "balanced", (
        f"It finds {usual.right} of {usual.surviving} surviving targets with {_mistakes(usual)} false heals. "
        f"Conservative finds {careful.right} with {_mistakes(careful)}, "
        f"and aggressive {bold.right} with {_mistakes(bold)}."
    )


def _mistakes(of: Figures) -> int:
    return of.wrong + of.false
