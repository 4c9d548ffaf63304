"""Turn a right or a wrong place into an amendment that replay will use, and try it on the screens that a step met."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from agent.repair.evidence import Attempt
from agent.replay.finding import KnownTarget, target_words
from devices.change import fingerprint
from devices.errors import UsageError
from devices.geometry import Box
from grounding.healing import Healer
from grounding.perception.answer import Match
from tasks.flows.amending import Amendment
from tasks.flows.kinds import TAPS, TYPING
from tasks.flows.model import FlowStep
from tasks.flows.recorded import RecordedTap
from tasks.history.faults import reason_of
from tasks.parameters import literal, references

_TAPPING = (*TAPS, "turn on", "turn off")


def amendment_for(
    step: FlowStep, attempt: Attempt, healer: Healer, right: RecordedTap | None, wrong: RecordedTap | None = None
) -> Amendment:
    """Return the amendment that teaches a step these places.

    With parameters, a place holds only for the values of that run. Other values get a new label, if one can be made.
    """
    if right:
        attempt.check_language()
    words, meant, label = target_words(step), None, None
    if references(words):
        if references(meant := attempt.record.filled_in(words)):
            if right:
                raise UsageError(
                    f"That run did not keep the value in {words}, as it is secret or the run is old, so no place can "
                    "be taught for it. Edit the step's words, or replay the flow and review that run."
                )
            meant = None
        label = _reworded(words, attempt, right, healer) if right and not step.selector else None
    if right and (meant or step.kind in TYPING):
        right = right._replace(after=None)  # what followed is not the result of the step as a whole
    return Amendment(look=right, never=wrong and wrong._replace(after=None), meant=meant, label=label)


def check_teachable(attempt: Attempt) -> None:
    """Raise if replay would not use a place for this step."""
    (flow, step), record = attempt.read(), attempt.record
    popups = {str(popup.tap) for part in flow.with_included() for popup in part.popups} - {target_words(step)}
    if step.kind not in (*_TAPPING, *TYPING) or record.description in popups:
        raise UsageError("A place can be taught only for what a step taps or types into. Edit this step instead.")
    if step.selector and (
        any(part.states for part in step.selector.walk())
        or (record.outcome == "refused" and reason_of(record) in ("ambiguous", "blocked"))
    ):
        raise UsageError(f"The locator {step.words} decides here, and a place cannot overrule it. Edit the locator.")


def found(step: FlowStep, amendments: Sequence[Amendment], attempt: Attempt, healer: Healer) -> Match | None:
    """Return what the step would find on an attempt's screen, if it had these amendments."""
    assert attempt.screen is not None
    fill = attempt.record.filled_in
    target = KnownTarget.of(step, fill)
    for it in amendments:
        own = it if it.meant in (None, fill(target_words(step))) else Amendment()
        target = target.amended(Amendment(look=own.look, never=own.never, label=it.label and fill(it.label)))
    return target.find(attempt.screen, healer, healer.grounder).match


def got_right(step: FlowStep, amendments: Sequence[Amendment], history: Iterable[Attempt], healer: Healer) -> set[str]:
    """Return the ids of the attempts on whose screens the amended step would do the right thing."""

    def is_right(attempt: Attempt) -> bool:
        match = found(step, amendments, attempt, healer)
        if right := attempt.right():
            return match is not None and box_of(right).contains(match.point)
        # Nobody has said whether an unreviewed refusal was right, so finding something there earns nothing.
        return attempt.absent and match is None

    return {attempt.id for attempt in history if is_right(attempt)}


def distinct(history: Iterable[Attempt]) -> list[Attempt]:
    """Keep one attempt for each screen that a step met: the latest reviewed one, or else the latest."""
    kept = {}
    for attempt in sorted(history, key=lambda attempt: attempt.review is not None):
        if not attempt.damage and (screen := attempt.run.screen(attempt.record)):
            record = attempt.record
            kept[attempt.flow, record.flow_step, str(record.values), screen.size, fingerprint(screen)] = attempt
    return list(kept.values())


def box_of(tap: RecordedTap) -> Box:
    x, y = tap.point
    return tap.box or Box(x - 30, y - 30, x + 30, y + 30)


def _reworded(words: str, attempt: Attempt, right: RecordedTap, healer: Healer) -> str | None:
    """Return words with the same parameters that name the right place exactly, as "Buy next to ${item}" may."""
    grounder, record = healer.grounder, attempt.record
    described = grounder.describe(right.screen, right.point)
    if not (described and (own := grounder.locate(right.screen, described.label).match)):
        return None
    candidates = [literal(own.label) + "".join(words.partition(" next to ")[1:])]
    for text in map(literal, (own.label, described.label)):
        for name in references(words):
            text = re.sub(rf"(?<!\w){re.escape(record.values[name.lower()])}(?!\w)", f"${{{name}}}", text, count=1)
        candidates.append(text)
    for label in candidates:
        if label != words and set(references(label)) == set(references(words)):
            filled = record.filled_in(label)
            match = KnownTarget(words=filled, labels=(filled,)).find(right.screen, healer, grounder).match
            if match and match.method == "direct" and box_of(right).contains(match.point):
                return label
    return None
