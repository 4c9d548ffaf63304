"""Candidates from a view tree: the texts, icons, fields and switches that a person can see and reach."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable

import numpy as np

from devices.geometry import WHOLE_SCREEN, Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.candidates import Candidate, Kind
from grounding.perception.captions import attach_captions
from grounding.perception.layers import Layers
from grounding.perception.nodes import LARGEST_CONTROL, control_of, is_on_a_web_page, role_of, text_of
from grounding.text.words import has_han, identifier_words

_LARGEST_ICON = 0.2  # of the screen's short side
_FEW_PARTS = 3


def front_candidates(screen: Screen, layers: Layers, without: Container[Node] = ()) -> list[Candidate]:
    """The candidates in front, in drawing order. Those that a later one overlaps are marked doubtful."""
    return _candidates((node for node in layers.in_front if node not in without), layers.shown_box, screen, layers)


def all_candidates(screen: Screen, layers: Layers) -> list[Candidate]:
    """The candidates of all the app's windows, as if nothing hid them."""
    nodes = [node for window in screen.hierarchy.app_windows for node in window.walk()]
    return _candidates(nodes, _part_on_screen, screen, layers)


def tap_points(box: Box) -> list[Point]:
    """Places to try a tap at, from the middle outwards."""
    shares = (0.5, 0.25, 0.75, 0.08, 0.92)
    return [Point(box.x1 + x * box.width, box.y1 + y * box.height) for y in shares for x in shares]


def is_spoken_only(node: Node, screen: Screen) -> bool:
    """Whether a node's text is only for screen readers, as a web page's image or a button too small for it has.

    So is that of a section or a wrapper, which repeats the texts inside it, and that of a picker's wheel.
    """
    if not node.text.strip() or node.editable or not is_on_a_web_page(node):
        return False
    inside = [inner.text for inner in node.walk() if inner is not node and inner.text]
    if node.kind == "ListView" or (inside and (node.box.area > LARGEST_CONTROL or node.text in inside)):
        return True
    left, top, right, bottom = node.bounds
    room = (right - left) * (bottom - top) / (min(screen.size) / 360) ** 2  # in square dp
    return node.kind == "Image" or (node.clickable and room < (400 if has_han(node.text) else 110) * len(node.text))


def _part_on_screen(node: Node) -> Box | None:
    box = node.box.intersection(WHOLE_SCREEN)
    return box if box.area else None


def _candidates(
    nodes: Iterable[Node], box_of: Callable[[Node], Box | None], screen: Screen, layers: Layers
) -> list[Candidate]:
    found = []
    below: dict[Node | None, list[Candidate]] = defaultdict(list)
    for node in reversed(list(nodes)):  # children before their parents
        parts = below.pop(node, [])
        box = box_of(node)
        if box and (own := _candidate(node, box, parts, screen)):
            spot = _tap_spot(node, box, layers)
            own.spot = None if spot == box.center else spot
            found.append(own)
            parts.append(own)
        if node.parent and (not node.clickable or node.box.area > LARGEST_CONTROL):
            below[node.parent] += parts
    found.reverse()
    _mark_overlapped(found)

    by_control = defaultdict(list)
    for candidate in found:
        by_control[candidate.place].append(candidate)
    for parts in by_control.values():
        for part in parts:
            part.other_texts = [other.text for other in parts[:12] if other is not part and other.text]
    attach_captions(found, screen.size)
    for candidate in found:
        if candidate.node and candidate.node.password and not candidate.labels:
            candidate.names.append("password")
    return found


def _candidate(node: Node, box: Box, parts: list[Candidate], screen: Screen) -> Candidate | None:
    """The candidate for one node, or None if it is a mere container, which gives its names to its `parts`."""
    text = text_of(node)
    names = [name for name in dict.fromkeys((node.description.strip(), node.hint.strip())) if name and name != text]
    if is_spoken_only(node, screen):
        text, names = "", [text, *names]
    identifier = identifier_words(node.id_name)
    control = control_of(node)
    kind = _kind(node, text, screen)
    if kind not in ("field", "toggle", "slider"):
        if parts and len(parts) <= _FEW_PARTS and not (text and node.clickable) and box.area < LARGEST_CONTROL:
            for part in parts if names or text or node is control else ():
                part.names += [name for name in (text, *names) if name and name not in part.labels]
                part.identifier = f"{part.identifier} {identifier}".strip()
            return None
        is_image = "Image" in node.kind and box.area < 2 * LARGEST_CONTROL
        is_glyph = bool(node.text.strip()) and not text
        is_blank_control = node is control and not parts
        if not (text or is_image or is_glyph or is_blank_control or (names and box.area < LARGEST_CONTROL)):
            return None
    if node.password:  # its text is a hint, or bullets that may end in the last letter typed
        text = "" if node.focused or re.search("[•●*·]", text) else text
        identifier = identifier if "password" in identifier.lower() else f"{identifier} password".strip()
    return Candidate(box, kind, "tree", text, names, identifier, control.box if control else None, node)


def _kind(node: Node, text: str, screen: Screen) -> Kind:
    match role_of(node):
        case "field" | "toggle" | "slider" as role:
            return role
    if text and "Image" not in node.kind:
        return "text"
    left, top, right, bottom = node.bounds
    short, long = sorted((right - left, bottom - top))
    if short <= _LARGEST_ICON * min(screen.size) and long <= 2 * short:
        return "icon"
    return "picture" if "Image" in node.kind and short > 0.02 * min(screen.size) else "area"


def _tap_spot(node: Node, box: Box, layers: Layers) -> Point | None:
    """Where to tap, clear of the controls inside it and of the windows that float over it."""
    if layers.is_under_an_overlay(box) and (beside := layers.part_beside_overlays(node)):
        node, box = control_of(node) or node, beside
    inner = [other for other in node.walk() if other.clickable and other is not node]
    return layers.free_point(node, tap_points(box), inner) if inner else box.center


def _mark_overlapped(candidates: list[Candidate]) -> None:
    """Mark the few candidates that are worth checking for an obstacle before they are ranked or read out."""
    places = np.array([candidate.place for candidate in candidates]).reshape(-1, 4)
    for index, candidate in enumerate(candidates):
        x, y = candidate.point
        over = (places[:, 0] < x) & (x < places[:, 2]) & (places[:, 1] < y) & (y < places[:, 3])
        later = (candidates[other] for other in np.flatnonzero(over) if other > index)
        candidate.doubtful = any(_overlaps(other, candidate) for other in later)


def _overlaps(front: Candidate, back: Candidate) -> bool:
    if front.node is None or back.node is None:
        return False
    if front.place == back.place and not (front.text and control_of(front.node) is not control_of(back.node)):
        return False  # parts of one control
    related = back.node in front.node.ancestors() or control_of(front.node) in set(back.node.ancestors())
    if related or (front.kind == "field" and back.box.share_inside(front.box) > 0.8 and not front.text):
        return False
    return back.box.share_inside(front.place) > 0.3
