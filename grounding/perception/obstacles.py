"""Whether something can take a tap now, and if not, why. The tree is asked first, then the pixels, then OCR.

However a target was found, it is tapped only if nothing below holds. The tree is asked first, then the pixels. OCR
reads the target only if what is drawn there is not shaped like its label, and a place that looks as it did in the
recording is not read at all.

- `is disabled`: it is disabled, or is part of a control that is
- `is covered by the keyboard`, `a pop-up`, `a drawer`: that window or drawer is in front of it
- `is covered by "Paris"`: a view that takes taps is drawn over it, or other words are drawn where its label should be
- `is dimmed behind a pop-up`: the screenshot shows a scrim over it
- `is not drawn`: the tree lists it, but its place is blank

A web page's tree has no drawing order. A bar that it lists before its scrolling content is taken to be on top, and a
panel after a scrim to keep every tap on it.

Something that is missing from the tree is noticed by words that no node at that place has, even if the label is among
them. Over a picture, a tile or an empty field, which may draw words of their own, they count only if they run across
its edge, or the recording had none there. A faint scrim with no panel on it is noticed only against a recording.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.answer import Obstacle
from grounding.perception.label_shape import has_ink_across_a_side, has_shape_of, has_shape_of_a_line
from grounding.perception.layers import Layers
from grounding.perception.nodes import (
    LARGEST_CONTROL,
    control_of,
    is_disabled,
    is_on_a_web_page,
    is_within,
    role_of,
    text_of,
    window_of,
)
from grounding.perception.ocr import Ocr, TextLine
from grounding.perception.pixel_probe import PixelProbe
from grounding.perception.tree import is_spoken_only
from grounding.text.comparison import agreement, share
from grounding.text.vocabulary import terms
from grounding.text.words import compact, has_han

DISABLED = Obstacle("disabled", "is disabled")
DIMMED = Obstacle("dimmed", "is dimmed behind a pop-up")
NOT_DRAWN = Obstacle("not drawn", "is not drawn")
UNDER_KEYBOARD = Obstacle("keyboard", "is covered by the keyboard")
_LONGEST_NAME = 40
_LARGEST_ICON = 30_000
_LINE_REACH = 200  # how far to each side of a node OCR looks for a line that runs across it
# Latin and Chinese, with signs. What OCR makes of another script is no evidence against the tree.
_READABLE = re.compile(r"[\x00-\u024f\u4e00-\u9fff\W]*")
# OCR for Latin letters reads these Cyrillic and Greek ones, with confidence, as the letters that they look like.
_LOOK_ALIKES = str.maketrans("авгезиклмнопрстухшьαβεζηικμνορτυχ", "abre3uknmhonpctyxwbabezhikmnoptyx")
_ROW_REACH = 35  # how far above or below the middle of a node words still stand in the way of a tap
_SURE = 0.95  # OCR's confidence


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


def obstacle_in_text(screen: Screen, ocr: Ocr, node: Node, box: Box, recorded: Screen | None = None) -> Obstacle | None:
    """Whether something that the tree leaves out is drawn over a node, going by what is written there."""
    label = _expected_label(node, screen)
    if not _letters(label):
        return _text_across(screen, ocr, node, box) or _text_inside(screen, ocr, node, box, recorded)
    crop = screen.crop(box)
    if crop is None or has_shape_of(crop, label):
        return None
    lines = ocr.read(screen, box) or ocr.recognise(screen, [box])  # the detector misses a line in a tight crop
    if _letters(label) < 3 or not _READABLE.fullmatch(label):
        # OCR may well miss such a label, so only other words count against it.
        across = _text_across(screen, ocr, node, box) if _READABLE.fullmatch(label) else None
        return across or _unlisted_text(screen, lines, node, box, least_share=0.6)
    return _other_than_its_label(screen, lines, node, box, label)


def _other_than_its_label(screen: Screen, lines: list[TextLine], node: Node, box: Box, label: str) -> Obstacle | None:
    read = " ".join(line.text for line in lines)
    # A text that is cut short shows only some of its words, and a button may draw its description instead.
    if reads_as(label, read) or (_letters(read) > 1 and _is_part_of(read, node.walk())):
        return _unlisted_text(screen, lines, node, box, least_share=0.25)  # a cover may hold the label's words too
    # Half a line of text is misread, or not read at all.
    is_clipped = _is_clipped(node, box)
    if words := [line for line in lines if _letters(line.text) >= 3 and (line.confidence > _SURE or not is_clipped)]:
        return _covered_by_nearest(words, box)
    # A focused field's label may have floated out of it, and a square button may draw an icon instead.
    is_missing = text_of(node) and _is_wide(node) and not (node.focused or is_clipped)
    return covered_by("something that is drawn over it") if is_missing else None


def _text_across(screen: Screen, ocr: Ocr, node: Node, box: Box) -> Obstacle | None:
    """For an icon, a switch or an empty field: a line of text that runs across its edge and is not in the tree."""
    if (box.area > _LARGEST_ICON and not node.editable) or not has_ink_across_a_side(screen, box):
        return None
    for line in ocr.read(screen, box._replace(x1=box.x1 - _LINE_REACH, x2=box.x2 + _LINE_REACH)):
        is_across = line.box.share_inside(box) < 0.8 and line.box.intersection(box).width > min(box.width / 2, 60)
        if is_across and _letters(line.text) >= 4:
            there = (each for each in screen.nodes if each.box.intersection(line.box).area)
            if not _is_part_of(line.text, there):
                return covered_by(_quoted(line.text))
    return None


def _text_inside(screen: Screen, ocr: Ocr, node: Node, box: Box, recorded: Screen | None) -> Obstacle | None:
    """For a node with no label: words inside it that are not in the tree.

    A picture, a tile or a field may draw words of its own. So this is only held against a named icon or a switch, and
    against a control that drew no words in the recording.
    """
    crop = screen.crop(box)
    is_picture = "Image" in node.kind and box.area > _LARGEST_ICON
    if crop is None or is_picture or box.area > LARGEST_CONTROL or not has_shape_of_a_line(crop):
        return None
    is_icon = (node.kind == "ImageButton" and node.description) or role_of(node) == "toggle"
    if not (is_icon and not _is_wide(node)) and not (recorded and _drew_no_words(recorded, ocr, node)):
        return None
    return _unlisted_text(screen, ocr.read(screen, box) or ocr.recognise(screen, [box]), node, box, least_share=0.6)


def _drew_no_words(recorded: Screen, ocr: Ocr, node: Node) -> bool:
    identity = node.class_name, node.resource_id, node.label
    twins = [each for each in recorded.nodes if (each.class_name, each.resource_id, each.label) == identity]
    twin = min(twins, key=lambda each: each.box.center.distance(node.box.center), default=None)
    if twin is None or recorded.image is None:
        return False
    return all(_letters(line.text) < 2 for line in ocr.read(recorded, twin.box) or ocr.recognise(recorded, [twin.box]))


def _unlisted_text(screen: Screen, lines: list[TextLine], node: Node, box: Box, least_share: float) -> Obstacle | None:
    """A cover, if a line near the middle is read surely, and at least this share of it is in no node at its place."""
    not_said = {line: _letters(_not_said(line.text, _said_at(screen, line.box))) for line in lines}
    own = [line for line in lines if _letters(line.text) and not not_said[line]]

    def is_in_the_way(line: TextLine) -> bool:
        """Whether a line covers the node.

        A floating label lies above a field's middle, or above the node's own words.
        """
        reach = line.box.height / 2 if node.editable else _ROW_REACH
        return abs(line.box.center.y - box.center.y) < reach and all(o.box.center.y < line.box.y2 for o in own)

    unlisted = [
        line
        for line in filter(is_in_the_way, lines)
        if line.confidence > _SURE and not_said[line] >= max(3, least_share * _letters(line.text))
    ]
    return _covered_by_nearest(unlisted, box) if unlisted else None


def _said_at(screen: Screen, box: Box) -> str:
    """The texts, descriptions and hints of the nodes at a place, one a line."""
    there = (node for node in screen.nodes if node.box.intersection(box).area)
    return "\n".join(text for node in there for text in (node.text, node.description, node.hint) if text)


def _not_said(read: str, said: str) -> str:
    """The letters that OCR read, without the runs that a line of `said` has too. OCR often drops spaces."""
    letters = compact(read).translate(_LOOK_ALIKES)
    left = list(letters)
    for text in (compact(line).translate(_LOOK_ALIKES) for line in said.splitlines()):
        for start, _, size in SequenceMatcher(None, letters, text, autojunk=False).get_matching_blocks():
            if _letters(letters[start : start + size]) >= min(3, len(text)):
                left[start : start + size] = " " * size
    return "".join(left)


def _covered_by_nearest(lines: list[TextLine], box: Box) -> Obstacle:
    return covered_by(_quoted(min(lines, key=lambda line: line.box.center.distance(box.center)).text))


def _is_part_of(read: str, nodes: Iterable[Node]) -> bool:
    """Whether what OCR read is among the nodes' own words. OCR often drops spaces."""
    said = " ".join(f"{node.text} {node.description} {node.hint}" for node in nodes)
    is_as_long = len(compact(said)) >= len(compact(read))
    return reads_as(read, said) or (is_as_long and fuzz.partial_ratio(compact(read), compact(said)) >= 85)


def _is_clipped(node: Node, box: Box) -> bool:
    """Whether the node is cut off by the edge of its list, or by a window over it."""
    lists = (above.bounds for above in node.ancestors() if role_of(above) == "list")
    edges = ((edge, own) for bounds in lists for edge, own in zip(bounds[1::2], node.bounds[1::2], strict=True))
    return box.height < node.box.height or any(edge == own for edge, own in edges)


def _letters(text: str) -> int:
    """How much there is to read. A Chinese character counts as two letters."""
    return sum(1 + has_han(character) for character in text if character.isalnum())


def _expected_label(node: Node, screen: Screen) -> str:
    """The words that the node should be showing, or nothing if the tree cannot tell."""
    if node.password or is_spoken_only(node, screen) or "Image" in node.kind:
        return ""
    if node.editable:  # on a web page, the hint is the field's name, and its placeholder may say something else
        return text_of(node) or ("" if is_on_a_web_page(node) else node.hint)
    if role_of(node) != "view":
        return ""  # a switch's text is often a state that it does not draw
    # Flutter gives a button's text as its content description. An icon, which is square, draws no such words.
    is_text_button = node.kind == "Button" and not node.children and _is_wide(node)
    return text_of(node) or (node.description if is_text_button else "")


def _is_wide(node: Node) -> bool:
    left, top, right, bottom = node.bounds
    return right - left > 2 * (bottom - top)


def _passes_tap_on(cover: Node, node: Node) -> bool:
    """Whether the view on top is what a tap on the node is meant for: a field over its label, a card's tap area."""
    control = control_of(node)
    if cover.parent is None or control_of(cover) is not cover:
        return False
    if control and not is_within(cover, control):
        return cover.box.iou(control.box) > 0.7 and not any(inner.label for inner in cover.walk())
    return cover.editable or not any(text_of(inner) for inner in cover.walk())


def _name_of(cover: Node, point: Point) -> str:
    named = [node for node in cover.walk() if _letters(node.label) and not node.editable]
    nearest = min(named, key=lambda node: node.box.center.distance(point), default=None)
    return _quoted(nearest.label) if nearest else "another window" if cover.parent is None else "another view"


def _quoted(text: str) -> str:
    words = " ".join(text.split())
    return f'"{words}"' if len(words) <= _LONGEST_NAME else f'"{words[:_LONGEST_NAME]}…"'
