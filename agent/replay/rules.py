"""The two sets of rules that a step can be played by: ours, and with `strict: false`, Maestro's."""

from __future__ import annotations

from typing import NamedTuple

from tasks.flows.model import FlowStep


class Rules(NamedTuple):
    judges_written_steps: bool  # a step with no recording fails if it changes nothing, or brings up an error
    scrolls_to_targets: bool
    taps_disabled_controls: bool
    checks_loosely: bool  # checks and conditions only ask whether the element is there: see `loose_checks`
    optional_forgives_all: bool  # and not only a missing target or a failed check
    forgives_set_up: bool  # a permission that cannot be set, or no such app to clear
    waits_like_maestro: bool  # see `timeouts`


_STRICT = Rules(
    judges_written_steps=True,
    scrolls_to_targets=True,
    taps_disabled_controls=False,
    checks_loosely=False,
    optional_forgives_all=False,
    forgives_set_up=False,
    waits_like_maestro=False,
)
_MAESTRO = Rules(
    judges_written_steps=False,
    scrolls_to_targets=False,
    taps_disabled_controls=True,
    checks_loosely=True,
    optional_forgives_all=True,
    forgives_set_up=True,
    waits_like_maestro=True,
)


def rules_for(step: FlowStep) -> Rules:
    return _STRICT if step.strict else _MAESTRO
