"""What a dump says about typing: the keyboard's action key, and whether a field holds a text."""

from __future__ import annotations

import re

from devices.hierarchy import Hierarchy, Node

BULLETS = "•●∙·*"
_DUMPED_AS_DOTS = re.compile(r"[^\t\n\r\x20-\ud7ff\ue000-\ufffd]")
_ACTION_KEY = re.compile(r"enter|return|search|go|send|done|next|回车|搜索|前往|发送|完成|下一[步个项]", re.IGNORECASE)


def action_key(hierarchy: Hierarchy) -> Node | None:
    """Toolbars have a search key too, so of the keys so named it is the one nearest the bottom right."""
    keys = hierarchy.keyboard.walk() if hierarchy.keyboard else ()
    named = [key for key in keys if _ACTION_KEY.fullmatch(key.label) or "ime_action" in key.id_name]
    return max(named, key=lambda key: key.box.x2 + key.box.y2, default=None)


def typed_text(field: Node) -> str:
    """An empty field reports its hint as its text."""
    return "" if field.text == field.hint else field.text


def holds(field: Node, text: str) -> bool:
    """Whether a field reads as it would with `text` in it, allowing for what dumps and input masks do to text."""
    shown = field.text
    if not text:
        return not typed_text(field)
    if field.password and shown != text:
        return set(shown[:-1]) <= set(BULLETS) and len(shown) in (len(text), len(text.encode("utf-16-le")) // 2)
    dumped = _DUMPED_AS_DOTS.sub(lambda found: ".." if ord(found[0]) > 0xFFFF else ".", text)
    if shown.split() in (text.split(), dumped.split()):
        return True
    return is_regrouped(shown, dumped)


def is_regrouped(shown: str, text: str) -> bool:
    """Whether a field changed only a text's case or grouping. A sign or a decimal mark is no grouping."""
    if text.isalnum():
        return re.sub(r"[\s()/,-]", "", shown).casefold() == text.casefold()
    grouping = r"[\s()]|(?<=\S)-|(?<=\S\s)-"
    bare = re.sub(grouping, "", text).casefold()
    return bool(bare) and re.sub(grouping, "", shown).casefold() == bare


def same_field(first: Node, second: Node) -> bool:
    if first.resource_id or second.resource_id:
        return first.resource_id == second.resource_id
    return first.box.intersection(second.box).width > 0  # it may have risen above the keyboard
