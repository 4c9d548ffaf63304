"""Whether a screen changed, leaving aside what changes by itself: clocks, the system's bars, overlays, animations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from devices.geometry import SCALE, Box
from devices.hierarchy import Hierarchy, Node
from devices.redraws import STATUS_BAR, redraws, volatile_boxes
from devices.screen import THUMBNAIL, Screen
from devices.times import CLOCK as CLOCK
from devices.times import was_time_set
from devices.windows import WindowKind

_VISIBLE_STEP = 24  # of 255: above JPEG noise and a pressed button's ripple
_CURSOR_CELLS = 8  # a blinking cursor touches no more cells than this
_CALM_SHARE = 0.01
_DRIFT_SHARE = 0.12
_MOST = 0.5
_FEW_TEXTS = 3
_SHADOW = 12

Mask = NDArray[np.bool_]
State = tuple[tuple[str, str, int], Hashable]  # a node's identity, and what it shows

_STATES: WeakKeyDictionary[Hierarchy, Counter[State]] = WeakKeyDictionary()


def fingerprint(screen: Screen) -> Hashable:
    """A value that is equal for two captures of the same state of an app."""
    if screen.hierarchy.has_usable_tree or screen.thumbnail is None:
        return frozenset(_states(screen).items())
    return (screen.thumbnail[_cells(STATUS_BAR)[0].stop :] >> 5).tobytes()


def same_tree(first: Screen, second: Screen) -> bool:
    return _states(first).items() == _states(second).items()


def same_layout(first: Screen, second: Screen) -> bool:
    """Whether the same views are in the same rows, whatever they show."""
    return {place for place, _ in _states(first)} == {place for place, _ in _states(second)}


def barely_changed(first: Screen, second: Screen) -> bool:
    """Whether next to nothing was redrawn between two frames."""
    return bool(redrawn(first, second).mean() <= _CALM_SHARE)


def changed(before: Screen, after: Screen, earlier: Screen | None = None, seconds: float | None = None) -> bool:
    """Whether the app changed from `before` to `after`, so many `seconds` later.

    What was already changing since `earlier` is ignored.
    """
    earlier = earlier or before
    if tree_changed(before, after, earlier, seconds):
        return True
    moving = redrawn(earlier, before)
    ignored = _grown(moving) | _under_overlays(before, after)
    for box in _always_moving(before):
        ignored[_cells(box)] = True
    # A drifting background soon moves beyond where it was seen, so over one only a large change counts.
    enough = (
        _DRIFT_SHARE * moving.size
        if is_animating(earlier, before) and not before.hierarchy.has_usable_tree
        else _CURSOR_CELLS
    )
    return int((redrawn(before, after) & ~ignored).sum()) > enough


def tree_changed(before: Screen, after: Screen, earlier: Screen | None = None, seconds: float | None = None) -> bool:
    """Like `changed`, but by the dumps alone."""
    earlier = earlier or before
    if before.hierarchy.has_usable_tree != after.hierarchy.has_usable_tree and before.image and after.image:
        return False  # a dump that fails, or works again, is no change on the screen
    if (before.hierarchy.keyboard is None) != (after.hierarchy.keyboard is None):
        return True
    if before.nodes and after.nodes and _differing(before, after) - _differing(earlier, before):
        return True
    return shows_a_set_time(before, after, seconds) and not shows_a_set_time(earlier, before)


def had_effect(before: Screen, after: Screen) -> bool:
    """Whether a recorded action changed anything. One redrawn digit or a moved highlight counts, a ripple does not."""
    return tree_changed(before, after) or is_mostly_redrawn(before, after) or bool(redrawn_boxes(before, after))


def is_mostly_redrawn(before: Screen, after: Screen) -> bool:
    """Whether the screen turned, or more of it changed than a ripple or drifting scenery can account for."""
    has_turned = before.image is not None and after.image is not None and before.size != after.size
    return has_turned or bool(redrawn(before, after).mean() > _MOST)


def redrawn_boxes(before: Screen, after: Screen, earlier: Screen | None = None) -> list[Box]:
    """Where the app drew something anew, however small, apart from clocks, spinners and what moved since `earlier`."""
    drawn = redraws(before, after)
    if not drawn:
        return []
    moving = volatile_boxes(earlier or before, before)
    fields = [field.box for screen in (before, after) if (field := screen.hierarchy.focused_field)]
    ticking = [*_always_moving(before), *_always_moving(after), *fields]
    new = [
        redraw
        for redraw in drawn
        if not any(redraw.box.intersection(box).area for box in moving)
        and (redraw.is_highlight or not any(redraw.box.share_inside(box) > 0.5 for box in ticking))
    ]
    has_moved = sum(redraw.is_highlight for redraw in new) > 1  # else it is one ripple after another
    return [redraw.box for redraw in new if has_moved or not redraw.is_highlight]


def shows_a_set_time(before: Screen, after: Screen, seconds: float | None = None) -> bool:
    """Whether a time in the tree jumped, as an alarm's does. `same_tree` leaves the digits of all times out."""
    old = {_state(node)[0]: node.text for node in before.hierarchy.app_nodes if CLOCK.search(node.text)}
    new = {_state(node)[0]: node.text for node in after.hierarchy.app_nodes if CLOCK.search(node.text)}
    return any(was_time_set(old[place], new[place], seconds) for place in old.keys() & new.keys())


def reworded(before: Screen, after: Screen) -> set[Hashable] | None:
    """The nodes whose text changed, if only a few texts did. None if anything else changed."""
    old, new = (screen.hierarchy.app_nodes for screen in (before, after))
    if [_state(node)[0] for node in old] != [_state(node)[0] for node in new]:
        return None
    pairs = [(a, b) for a, b in zip(old, new, strict=True) if _state(a) != _state(b)]
    if len(pairs) > _FEW_TEXTS or any(a.label == b.label or a.editable or a.checkable for a, b in pairs):
        return None
    return {_state(a)[0] for a, _ in pairs}


def is_animating(first: Screen, second: Screen) -> bool:
    """Whether more than a cursor moved between two captures."""
    return int(redrawn(first, second).sum()) > _CURSOR_CELLS


def same_at(before: Screen, after: Screen, box: Box) -> bool:
    """Whether a tap meant for `box` on one screen would hit the same thing on the other."""
    if before.size != after.size or before.hierarchy.has_usable_tree != after.hierarchy.has_usable_tree:
        return False  # plain backgrounds look alike, so look again when a tree came or went
    if before.hierarchy.has_usable_tree:
        old, new = ({_state(n) for n in screen.nodes if n.box.contains(box.center)} for screen in (before, after))
        return old == new and _blocking_windows(before) == _blocking_windows(after)
    old_cover, new_cover = (any(b.contains(box.center) for b in _overlay_boxes(screen)) for screen in (before, after))
    return old_cover == new_cover and redrawn_share(before, after, box) < 0.5


def redrawn_share(first: Screen, second: Screen, box: Box) -> float:
    return float(redrawn(first, second)[_cells(box)].mean())


def redrawn(first: Screen, second: Screen) -> Mask:
    """A mask of the thumbnail's cells that differ, leaving out the status bar."""
    if first.image == second.image or first.thumbnail is None or second.thumbnail is None:
        return np.zeros((THUMBNAIL, THUMBNAIL), bool)
    channels = np.abs(first.thumbnail.astype(np.int16) - second.thumbnail) > _VISIBLE_STEP
    mask: Mask = channels[..., 0] | channels[..., 1] | channels[..., 2]  # many times as fast as `any`
    mask[_cells(STATUS_BAR)] = False
    return mask


def _always_moving(screen: Screen) -> list[Box]:
    """Where the tree has a clock or a spinner."""
    return [node.box for node in screen.hierarchy.app_nodes if CLOCK.search(node.text) or node.kind == "ProgressBar"]


def _overlay_boxes(*screens: Screen) -> list[Box]:
    """Where any of these screens has a window that floats over the app, with a margin for its shadow."""
    boxes = [w.box for screen in screens for w in screen.hierarchy.windows if w.kind is WindowKind.OVERLAY]
    return [Box(x1 - _SHADOW, y1 - _SHADOW, x2 + _SHADOW, y2 + _SHADOW) for x1, y1, x2, y2 in boxes]


def _under_overlays(*screens: Screen) -> Mask:
    mask = np.zeros((THUMBNAIL, THUMBNAIL), bool)
    for box in _overlay_boxes(*screens):
        mask[_cells(box)] = True
    return mask


def _blocking_windows(screen: Screen) -> tuple[int, bool]:
    """How many windows the app has, and whether the keyboard is up."""
    return len(screen.hierarchy.app_windows), screen.hierarchy.keyboard is not None


def _state(node: Node) -> State:
    place = (node.class_name, node.resource_id, node.bounds.top)
    # Ignore a clock's digits and width. A time that can be tapped is a setting, not a clock.
    if CLOCK.search(node.text) and not (node.clickable or node.editable):
        return place, CLOCK.sub("", node.text)
    flags = (node.checked, node.selected, node.enabled, node.focused and node.editable)
    return place, (node.text, node.description, node.bounds, flags)


def _states(screen: Screen) -> Counter[State]:
    """What each of the app's nodes shows. Cached, because a step compares each screen several times."""
    if (states := _STATES.get(screen.hierarchy)) is None:
        states = _STATES[screen.hierarchy] = Counter(map(_state, screen.hierarchy.app_nodes))
    return states


def _differing(first: Screen, second: Screen) -> set[tuple[str, str, int]]:
    return {place for (place, _), _ in _states(first).items() ^ _states(second).items()}


def _cells(box: Box) -> tuple[slice, slice]:
    x1, y1, x2, y2 = (int(min(max(edge, 0), SCALE - 1) * THUMBNAIL / SCALE) for edge in box)
    return slice(y1, y2 + 1), slice(x1, x2 + 1)


def _grown(mask: Mask, reach: int = 4) -> Mask:
    padded, shifts = np.pad(mask, reach), range(2 * reach + 1)
    taller = np.any([padded[shift : shift + THUMBNAIL] for shift in shifts], axis=0)
    return np.asarray(np.any([taller[:, shift : shift + THUMBNAIL] for shift in shifts], axis=0))
