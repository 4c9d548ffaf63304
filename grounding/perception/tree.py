"""Candidates from a view tree: the texts, icons, fields and switches that a person can see and reach."""

from __future__ import annotations

import re
from collections import defaultdict

import numpy as np

from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.candidates import Candidate, Kind
from grounding.perception.captions import attach_captions
from grounding.perception.layers import Layers
from grounding.text.words import has_han, identifier_words

_LARGEST_CONTROL = 300_000  # a clickable view larger than this is a backdrop
_LARGEST_ICON = 0.2  # of the screen's short side
_FEW_PARTS = 3
_TOGGLES = ("Switch", "SwitchCompat", "SwitchMaterial", "CheckBox", "RadioButton", "ToggleButton")
_SLIDERS = ("SeekBar", "Slider", "RatingBar")
_ICON_FONT = re.compile("[\ue000-\uf8ff\ufffc]")


def tree_candidates(screen: Screen) -> list[Candidate]:
    """In drawing order. Those that a later view overlaps are marked doubtful, for the pixels to settle."""
    layers = Layers(screen.hierarchy)
    candidates = [c for window in layers.windows for c in _from_window(window, layers, screen)]
    _mark_overdrawn(candidates)
    by_control = defaultdict(list)
    for candidate in candidates:
        by_control[candidate.place].append(candidate)
    for parts in by_control.values():
        for part in parts:
            part.company = [other.text for other in parts[:12] if other is not part and other.text]
    attach_captions(candidates)
    return candidates


def control_of(node: Node) -> Node | None:
    """The view that takes a tap on this node."""
    for above in (node, *node.ancestors()):
        if above.box.area > _LARGEST_CONTROL or (above.scrollable and above is not node and not above.clickable):
            return None
        if above.clickable or above.editable or above.kind.endswith(_SLIDERS) or _is_row(above):
            return above
    return None


def spots_in(box: Box) -> list[Point]:
    """Places to try a tap at, from the middle outwards."""
    shares = (0.5, 0.25, 0.75, 0.08, 0.92)
    return [Point(box.x1 + x * box.width, box.y1 + y * box.height) for y in shares for x in shares]


def _is_row(node: Node) -> bool:
    # The rows of these lists take taps without saying so, and a selected tab stops saying so.
    if node.parent is None:
        return False
    if node.parent.kind.endswith(("ListView", "GridView")):
        return not any(inner.clickable for inner in node.walk())
    siblings = node.parent.children
    return node.selected and any(other.clickable and other.kind == node.kind for other in siblings[:8])


def _from_window(window: Node, layers: Layers, screen: Screen) -> list[Candidate]:
    shown: list[Node] = []
    pending = [window]
    while pending:
        if not layers.is_hidden(node := pending.pop()):
            shown.append(node)
            pending.extend(reversed(node.children))

    found = []
    below: dict[Node | None, list[Candidate]] = defaultdict(list)
    for node in reversed(shown):  # children before their parents
        parts = below.pop(node, [])
        box = layers.uncovered(node.box, window)
        if box and (own := _candidate(node, box, parts, screen)):
            found.append(own)
            parts.append(own)
        if not node.clickable or node.box.area > _LARGEST_CONTROL:
            below[node.parent] += parts
    return found[::-1]


def _candidate(node: Node, box: Box, parts: list[Candidate], screen: Screen) -> Candidate | None:
    """`parts` are the candidates below the node that no inner control owns."""
    text = "" if node.kind == "WebView" else " ".join(_ICON_FONT.sub("", node.text).split())
    names = [name for name in dict.fromkeys((node.description.strip(), node.hint.strip())) if name and name != text]
    if _is_spoken_only(node, screen):
        text, names = "", [text, *names]
    identifier = identifier_words(node.id_name)
    control = control_of(node)
    kind = _kind(node, text, screen)
    if kind not in ("field", "toggle", "slider"):
        if parts and len(parts) <= _FEW_PARTS and not (text and node.clickable) and box.area < _LARGEST_CONTROL:
            for part in parts if names or text or node is control else ():
                part.names += [name for name in (text, *names) if name and name not in part.labels]
                part.identifier = f"{part.identifier} {identifier}".strip()
            return None
        is_image = "Image" in node.kind and box.area < 2 * _LARGEST_CONTROL
        is_glyph = bool(node.text.strip()) and not text
        is_blank_control = node is control and not parts
        if not (text or is_image or is_glyph or is_blank_control or (names and box.area < _LARGEST_CONTROL)):
            return None
    if node.password:  # its text is a hint, or bullets that may end in the last letter typed
        text = "" if node.focused or re.search("[•●*·]", text) else text
        names.append("password")
    candidate = Candidate(box, kind, "tree", text, names, identifier, control.box if control else None, node)
    candidate.spot = _free_spot(node, box)
    return candidate


def _is_spoken_only(node: Node, screen: Screen) -> bool:
    """Web pages give an image or a button its spoken name as text. Then the box is too small to show it."""
    if not node.text.strip() or node.editable or not any(above.kind == "WebView" for above in node.ancestors()):
        return False
    left, top, right, bottom = node.bounds
    room = (right - left) * (bottom - top) / (min(screen.size) / 360) ** 2  # in square dp
    return node.kind == "Image" or (node.clickable and room < (400 if has_han(node.text) else 110) * len(node.text))


def _kind(node: Node, text: str, screen: Screen) -> Kind:
    left, top, right, bottom = node.bounds
    short, long = sorted((right - left, bottom - top))
    if node.editable:
        return "field"
    if node.checkable or node.kind in _TOGGLES:
        return "toggle"
    if node.kind.endswith(_SLIDERS):
        return "slider"
    if text and "Image" not in node.kind:
        return "text"
    if short <= _LARGEST_ICON * min(screen.size) and long <= 2 * short:
        return "icon"
    return "picture" if "Image" in node.kind and short > 0.02 * min(screen.size) else "area"


def _free_spot(node: Node, box: Box) -> Point | None:
    """A place to tap where the middle belongs to an inner control."""
    inner = [other.box for other in node.walk() if other.clickable and other is not node]
    if not any(other.contains(box.center) for other in inner):
        return None
    return next((spot for spot in spots_in(box) if not any(other.contains(spot) for other in inner)), None)


def _mark_overdrawn(candidates: list[Candidate]) -> None:
    places = np.array([candidate.place for candidate in candidates]).reshape(-1, 4)
    for index, candidate in enumerate(candidates):
        x, y = candidate.point
        over = (places[:, 0] < x) & (x < places[:, 2]) & (places[:, 1] < y) & (y < places[:, 3])
        later = (candidates[other] for other in np.flatnonzero(over) if other > index)
        candidate.doubtful = any(_may_hide(other, candidate) for other in later)


def _may_hide(front: Candidate, back: Candidate) -> bool:
    if front.place == back.place or front.node is None or back.node is None:
        return False
    related = back.node in front.node.ancestors() or control_of(front.node) in set(back.node.ancestors())
    if related or (front.kind == "field" and back.box.share_inside(front.box) > 0.8 and not front.text):
        return False
    return back.box.share_inside(front.place) > 0.3
