"""A calibration as JSON and as Markdown. Neither holds any of the app's text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from grounding.healing.calibration.figures import Figures, Trial, by_tier, figures, recommend, sweep
from grounding.healing.profiles import PROFILES

HEADINGS = ("scenarios", "precision", "recall", "false-heal rate", "review rate", "healed though gone")
_MEANINGS = """\
Recall is right heals over surviving targets, and precision is right heals over all accepted. The false-heal rate is
wrong heals over all accepted, and the review rate is refusals over all scenarios."""


def as_json(trials: Sequence[Trial], screens: int) -> dict[str, object]:
    profile, reason = recommend(trials)
    return {
        "screens": screens,
        "recommendation": {"profile": profile, "reason": reason},
        "profiles": {
            name: {
                **asdict(profile),
                "all": _json(figures(trials, profile)),
                "tiers": {tier: _json(each) for tier, each in by_tier(trials, profile).items()},
            }
            for name, profile in PROFILES.items()
        },
        "sweep": [{"threshold": bar, **_json(each)} for bar, each in sweep(trials).items()],
    }


def as_markdown(trials: Sequence[Trial], screens: int) -> str:
    profile, reason = recommend(trials)
    parts = [
        "# Healing calibration",
        f"Recommended profile: **{profile}**. {reason}",
        f"Screens: {screens}. Scenarios: {len(trials)}. {_MEANINGS}",
        _table("profile", by_profile(trials)),
    ]
    for name, each in PROFILES.items():
        parts += [f"## {name.capitalize()}", _table("tier", by_tier(trials, each))]
    parts += ["## Threshold sweep", _table("least confidence", {str(bar): each for bar, each in sweep(trials).items()})]
    return "\n\n".join(parts) + "\n"


def by_profile(trials: Sequence[Trial]) -> dict[str, Figures]:
    return {name: figures(trials, profile) for name, profile in PROFILES.items()}


def rows(title: str, groups: Mapping[str, Figures]) -> list[list[str]]:
    return [[title, *HEADINGS], *([name, *_cells(each)] for name, each in groups.items())]


def _cells(of: Figures) -> list[str]:
    rates = ["-" if rate is None else f"{rate:.1%}" for rate in of.rates.values()]
    return [str(of.scenarios), *rates, f"{of.false}/{of.removed}" if of.removed else "-"]


def _table(title: str, groups: Mapping[str, Figures]) -> str:
    head, *body = rows(title, groups)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def _json(of: Figures) -> dict[str, object]:
    return {**asdict(of), **of.rates}
