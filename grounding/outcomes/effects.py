"""Checks that an action which stays on its screen does again what it did there: a dead button fails here."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from grounding.outcomes.comparison import Comparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.texts import ScreenText
from grounding.outcomes.times import only_ticked

_KEYBOARD_REACH = 120  # a bar that rides on the keyboard pushes more out of sight
_BOTTOM = 800  # a row that starts lower may be pushed off the screen


class Effect(NamedTuple):
    """One thing that changed in the recording."""

    # A "needed" effect must be repeated. A "likely" one may have happened by itself, so another that was repeated
    # excuses it. A "weak" one counts only if there is no other.
    weight: Literal["needed", "likely", "weak"]
    missing: Difference | None  # None if the live action repeated it


def missing_effects(effects: list[Effect]) -> list[Difference]:
    if needed := [effect.missing for effect in effects if effect.missing and effect.weight == "needed"]:
        return needed
    counted = [effect for effect in effects if effect.weight != "weak"] or effects
    missing = [effect.missing for effect in counted if effect.missing]
    return missing[:1] if len(missing) == len(counted) else []


def text_effects(step: Comparison) -> list[Effect]:
    """List what the recorded action did to the screen's texts."""
    return [*_rewrites(step), *_gains(step), *_losses(step), *_lists(step)]


def _rewrites(step: Comparison) -> Iterator[Effect]:
    for new, old in step.recorded.rewritten.items():
        live = step.end.successors.get(new)
        if _is_background(step, new) or (live and step.is_volatile(live)):
            continue
        if only_ticked(old, new):
            # A real clock does not show the recorded time again, so this one is set, or is a timer.
            if live and live.key == old.key and any(value.kind == "clock" for value in old.values):
                yield Effect("weak", _no_effect(step, f'"{live.text}" did not change to "{new.text}".', new, live))
        elif live is None:
            yield _gain(step, new)
        elif live not in step.live.kept or live.key == new.key or step.is_secret(new):
            yield Effect("likely", None)
        else:
            is_needed = live.key == old.key and old.wording != new.wording and not step.is_content(new)
            missing = _no_effect(step, f'"{live.text}" did not change to "{new.text}".', new, live)
            yield Effect("needed" if is_needed else "likely", missing)


def _gains(step: Comparison) -> Iterator[Effect]:
    gained = (new for new in step.recorded.came if new not in step.recorded.rewritten)
    return (_gain(step, new) for new in gained if not _is_background(step, new) and not _is_in_volatile_list(step, new))


def _gain(step: Comparison, new: ScreenText) -> Effect:
    live = step.end.successors.get(new)
    came = [text for text in step.live.came if text is live or text not in step.live.rewritten]
    alike = [text for text in came if text.in_list == new.in_list and not step.is_volatile(text)]
    alike = [text for text in alike if not (text.in_list and text.list_name in step.live.refreshed_lists)]
    if alike or any(text.key == new.key for text in step.live.came):
        return Effect("likely", None)
    is_row = new.in_list and new.element is not None and new.box.y2 < _BOTTOM
    return Effect("needed" if is_row else "likely", _no_effect(step, f'"{new.text}" did not appear.', new, None))


def _losses(step: Comparison) -> Iterator[Effect]:
    for old in step.recorded.went:
        is_rewritten = step.recorded.successors.get(old) in step.recorded.rewritten
        if is_rewritten or _is_background(step, old) or _is_in_volatile_list(step, old):
            continue
        live = step.start.successors.get(old)
        if live is None or not step.start.is_same_row(old):
            went = any(text.in_list == old.in_list and not step.is_volatile(text) for text in step.live.went)
            yield Effect("weak", None if went else _no_effect(step, f'Nothing like "{old.text}" went away.'))
        elif step.live_texts.after.keys[live.key] < step.live_texts.before.keys[live.key]:
            yield Effect("likely", None)
        elif not step.is_volatile(live):
            is_row = old.in_list and old.element is not None and not (old.box.y2 > _BOTTOM and step.recorded.came)
            missing = _no_effect(step, f'"{live.text}" is still there.', None, step.live.successors.get(live))
            yield Effect("needed" if is_row else "likely", missing)


def _lists(step: Comparison) -> Iterator[Effect]:
    """Yield an effect for each list that was scrolled or refreshed: it may hold anything, but has to change."""
    successors = {old.list_name: new.list_name for old, new in step.start.successors.items() if old.in_list}
    for name in step.recorded.refreshed_lists:
        successor = successors.get(name, name)
        if not _is_volatile_list(step, successor):
            changed = successor in step.live.scrolled or any(
                t.list_name == successor for t in step.live.came + step.live.went
            )
            yield Effect("weak", None if changed else _no_effect(step, "The list did not change."))


def _no_effect(
    step: Comparison, message: str, recorded: ScreenText | None = None, live: ScreenText | None = None
) -> Difference:
    return step.difference(True, "no effect", message, recorded, live)


def _is_in_volatile_list(step: Comparison, recorded: ScreenText) -> bool:
    return recorded.in_list and _is_volatile_list(step, recorded.list_name)


def _is_volatile_list(step: Comparison, name: Hashable) -> bool:
    rows = [text for text in step.live_texts.before if text.in_list and text.list_name == name]
    return bool(rows) and all(map(step.is_volatile, rows))


def _is_background(step: Comparison, recorded: ScreenText) -> bool:
    """Whether a text came or went only because a list turned over, or because the keyboard moved."""
    screens = step.recorded_step.before, step.recorded_step.after
    keyboards = [keyboard for screen in screens if (keyboard := screen.hierarchy.keyboard)]
    if len(keyboards) == 1 and recorded.box.y2 > max(keyboards[0].box.y1, 500) - _KEYBOARD_REACH:
        return recorded.role != "toast"
    if recorded.role == "toast":
        return step.live_step.toast is None
    name = recorded.list_name
    return name in step.recorded.refreshed_lists and (
        recorded.in_list or (name is not None and name in step.recorded.scrolled)
    )
