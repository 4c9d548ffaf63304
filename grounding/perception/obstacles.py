"""Whether something can take a tap now, and if not, why. The tree is asked first, then the pixels, then OCR."""

from __future__ import annotations

import re

from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.answer import Obstacle
from grounding.perception.label_shape import has_shape_of
from grounding.perception.layers import Layers
from grounding.perception.nodes import control_of, is_disabled, is_within, role_of, text_of, window_of
from grounding.perception.ocr import Ocr
from grounding.perception.pixel_probe import PixelProbe
from grounding.perception.tree import is_spoken_only
from grounding.text.comparison import agreement, share
from grounding.text.vocabulary import terms

DISABLED = Obstacle("disabled", "is disabled")
DIMMED = Obstacle("dimmed", "is dimmed behind a pop-up")
NOT_DRAWN = Obstacle("not drawn", "is not drawn")
UNDER_KEYBOARD = Obstacle("keyboard", "is covered by the keyboard")
_LONGEST_NAME = 40
# Latin and Chinese, with signs. What OCR makes of another script is no evidence against the tree.
_READABLE = re.compile(r"[\x00-\u024f\u4e00-\u9fff\W]+")


def covered_by(name: str) -> Obstacle:
    return Obstacle("covered", f"is covered by {name}")


def reads_as(text: str, read: str) -> bool:
    """Whether most words of a text are among those that OCR read."""
    return share(terms(text), agreement(text, read)) >= 0.6


def obstacle_in_tree(layers: Layers, node: Node | None, point: Point) -> Obstacle | None:
    """What the tree alone holds against a tap at the point. Without a node, only other windows can be in the way."""
    hit = layers.hit(point)
    if hit and hit.window is layers.keyboard and (node is None or window_of(node) is not hit.window):
        return UNDER_KEYBOARD
    if node is None:
        if hit is None and layers.windows and (layers.pop_up or layers.open_drawers):
            return covered_by("a pop-up" if layers.pop_up else "a drawer")
        return DISABLED if hit and hit.control and is_disabled(hit.control) else None
    if not all(above.visible for above in (node, *node.ancestors())):
        return NOT_DRAWN
    is_in_a_bar = hit is not None and hit.window is window_of(node) and hit.window not in layers.windows
    if node not in layers.in_front and not is_in_a_bar:
        return covered_by("a drawer" if window_of(node) in layers.windows else "a pop-up")
    if not is_in_a_bar and (cover := layers.cover(node, point)) and not _passes_tap_on(cover, node):
        return covered_by(_name_of(cover, point))
    return DISABLED if is_disabled(node) else None


def obstacle_in_pixels(probe: PixelProbe, box: Box, node: Node | None) -> Obstacle | None:
    """Whether a box is dimmed or blank. An empty field may be drawn as nothing, and a blank tile as only its edge."""
    if probe.is_dimmed(box):
        return DIMMED
    if node and (node.editable or probe.is_drawn(box, with_edge=not text_of(node))):
        return None
    return None if node is None and probe.is_drawn(box, with_edge=True) else NOT_DRAWN


def obstacle_over_label(screen: Screen, ocr: Ocr, node: Node, box: Box) -> Obstacle | None:
    """Whether something that the tree leaves out is drawn where the node's label should be."""
    label, crop = _expected_label(node, screen), screen.crop(box)
    if sum(map(str.isalnum, label)) < 3 or crop is None or has_shape_of(crop, label):
        return None
    if not _READABLE.fullmatch(label):
        return None
    lines = ocr.read(screen, box)
    read = " ".join(line.text for line in lines)
    # A text that is cut short still shows its beginning, and a button may draw its spoken name instead.
    own = " ".join(f"{each.text} {each.description} {each.hint}" for each in node.walk())
    if reads_as(label, read) or (sum(map(str.isalnum, read)) > 1 and reads_as(read, own)):
        return None
    if words := [line for line in lines if sum(map(str.isalnum, line.text)) >= 3]:
        return covered_by(_quoted(min(words, key=lambda line: line.box.center.distance(box.center)).text))
    return covered_by("something that is drawn over it") if text_of(node) and not node.editable else None


def _expected_label(node: Node, screen: Screen) -> str:
    """The words that the node should be showing, or nothing if the tree cannot tell."""
    if node.password or is_spoken_only(node, screen) or "Image" in node.kind:
        return ""
    if node.editable:
        return text_of(node) or node.hint
    if role_of(node) != "view":
        return ""  # a switch's text is often a state that it does not draw
    # Flutter gives a button's text as its content description. An icon, which is square, draws no such words.
    left, top, right, bottom = node.bounds
    is_text_button = node.kind == "Button" and not node.children and right - left > 2 * (bottom - top)
    return text_of(node) or (node.description if is_text_button else "")


def _passes_tap_on(cover: Node, node: Node) -> bool:
    """Whether the view on top is what a tap on the node is meant for: a field over its label, a card's tap area."""
    control = control_of(node)
    if cover.parent is None or control_of(cover) is not cover or (control and not is_within(cover, control)):
        return False
    return cover.editable or not any(text_of(inner) for inner in cover.walk())


def _name_of(cover: Node, point: Point) -> str:
    named = [node for node in cover.walk() if node.label and not node.editable]
    nearest = min(named, key=lambda node: node.box.center.distance(point), default=None)
    return _quoted(nearest.label) if nearest else "another window" if cover.parent is None else "another view"


def _quoted(text: str) -> str:
    words = " ".join(text.split())
    return f'"{words}"' if len(words) <= _LONGEST_NAME else f'"{words[:_LONGEST_NAME]}…"'
