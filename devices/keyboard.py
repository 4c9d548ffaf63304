"""Reads a dump for typing: the keyboard's keys, the text in a field, and rows of one-character boxes."""

from __future__ import annotations

import re
from collections.abc import Iterable

from devices.hierarchy import Hierarchy, Node
from devices.input_masks import is_formatted

BULLETS = "•●∙·*"
_DUMPED_AS_DOTS = re.compile(r"[^\t\n\r\x20-\ud7ff\ue000-\ufffd]")
_ACTION_KEY = re.compile(r"enter|return|search|go|send|done|next|回车|搜索|前往|发送|完成|下一[步个项]", re.IGNORECASE)
_HIDE_KEY = re.compile(
    r"input_method_nav_back|back|(hide|close|dismiss)[ _](the )?keyboard|(收起|隐藏|关闭)键盘", re.IGNORECASE
)
_FEWEST_BOXES = 3
_WIDEST_BOX = 300


def action_key(hierarchy: Hierarchy) -> Node | None:
    """The keyboard's Enter, Search or Done key. A toolbar may have such a key too, so the bottom right one wins."""
    keys = hierarchy.keyboard.walk() if hierarchy.keyboard else ()
    named = [key for key in keys if _ACTION_KEY.fullmatch(key.label) or "ime_action" in key.id_name]
    return max(named, key=lambda key: key.box.x2 + key.box.y2, default=None)


def hides_keyboard(key: Node) -> bool:
    """Whether a view in the keyboard's window puts the keyboard away. Android's own arrow is known by its id."""
    return bool(_HIDE_KEY.fullmatch(key.id_name) or _HIDE_KEY.fullmatch(key.description))


def typed_text(field: Node) -> str:
    """The text in a field. An empty field reports its hint as its text, which does not count."""
    return "" if field.text == field.hint else field.text


def holds(field: Node, text: str) -> bool:
    """Whether `text` is in a field, allowing for bullets, input masks and characters that a dump cannot hold."""
    shown = field.text
    if not text:
        return not typed_text(field)
    if field.password and shown != text:
        return set(shown[:-1]) <= set(BULLETS) and len(shown) in (len(text), len(text.encode("utf-16-le")) // 2)
    dumped = _DUMPED_AS_DOTS.sub(lambda found: ".." if ord(found[0]) > 0xFFFF else ".", text)
    if shown.split() in (text.split(), dumped.split()):
        return True
    return is_formatted(typed_text(field), dumped)


def first_box(hierarchy: Hierarchy) -> Node | None:
    """The first box of a row, on a screen that has no other fields."""
    fields = [node for node in hierarchy.app_nodes if node.editable]
    boxes = box_row(fields[0]) if fields else []
    return boxes[0] if boxes and len(boxes) == len(fields) else None


def same_field(first: Node, second: Node) -> bool:
    """Whether two nodes from different dumps can be one field."""
    if first.resource_id or second.resource_id:
        return first.resource_id == second.resource_id
    return first.box.intersection(second.box).width > 0  # it may have risen above the keyboard


def find_field(field: Node, hierarchy: Hierarchy) -> Node | None:
    """The same field in a later dump, in which it may have moved up or down. None when it is gone."""
    now = _lookalikes(field, hierarchy.nodes)
    before = _lookalikes(field, field.window.walk())
    if len(now) == len(before) and field in before:
        return now[before.index(field)]
    if not now and field.resource_id:
        now = [node for node in hierarchy.nodes if node.editable and node.resource_id == field.resource_id]
    return min(now, key=lambda node: (not node.focused, node.box.center.distance(field.box.center)), default=None)


def box_row(field: Node) -> list[Node]:
    """The row of small, equal fields that this one is in, as for a one-time code. Empty for a field by itself."""
    box = field.box
    row = [
        node
        for node in field.window.walk()
        if node.editable
        and node.visible
        and box.y1 < node.box.center.y < box.y2
        and abs(node.box.width - box.width) < 0.2 * box.width
    ]
    return sorted(row, key=lambda node: node.box.x1) if len(row) >= _FEWEST_BOXES and box.width < _WIDEST_BOX else []


def _lookalikes(field: Node, nodes: Iterable[Node]) -> list[Node]:
    """The fields with this one's id that are in its column."""
    return [
        node
        for node in nodes
        if node.editable
        and node.resource_id == field.resource_id
        and node.box.intersection(field.box).width >= max(node.box.width, field.box.width) / 2
    ]
