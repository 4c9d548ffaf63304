"""Windows as the XML that uiautomator would give, with its oddities."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from xml.sax.saxutils import escape

from lxml import etree

from devices.dumps import parse_xml
from devices.geometry import Box
from devices.virtual.ui.view import Field, View, Window

_UNPRINTABLE = re.compile(r"[^\t\n\r\x20-\ud7ff\ue000-\ufffd]")
_ESCAPES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_HOMES = {
    "RecyclerView": "androidx.recyclerview.widget",
    "View": "android.view",
    "SurfaceView": "android.view",
    "ViewGroup": "android.view",
}


def dump(windows: Sequence[Window], scale: float, rotation: int, focus: Field | None) -> str:
    # Real roots come out of a hash set, so their order says nothing of which is on top.
    roots = sorted(windows, key=lambda window: window.root.box.height)
    nodes = "".join(_node(window.root, (0, 0), window.root.box, window.package, scale, focus) for window in roots)
    document = _element("hierarchy", f'rotation="{rotation}"', nodes)
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n{document}"


def cut_below(xml: str, max_depth: int) -> str:
    """Drop the nodes that lie more than `max_depth` levels below their window's root, as the server does."""
    if xml.count("</node>") <= max_depth:
        return xml
    document = parse_xml(xml.encode())
    too_deep = document.findall("/".join(["node"] * (max_depth + 2)))
    for element in too_deep:
        next(element.iterancestors()).remove(element)
    return etree.tostring(document, encoding="unicode") if too_deep else xml


def _node(view: View, position: tuple[int, int], clip: Box, package: str, scale: float, focus: Field | None) -> str:
    """Write a view and its children. `position` is its index among its siblings, and its drawing order."""
    box = view.box.intersection(clip)
    if not box.area or not view.in_tree:
        return ""
    index, drawing_order = position
    left, top, right, bottom = (round(edge * scale) for edge in box)
    field = view.edits
    flags = {
        "checkable": view.checked is not None,
        "checked": view.checked,
        "clickable": view.on_tap or field,
        "enabled": view.enabled,
        "focusable": view.on_tap or field or view.slides,
        "focused": field is not None and field is focus,
        "scrollable": view.scrolls and view.scrolls.limit,
        "long-clickable": view.on_hold or field,
        "password": field and field.password,
        "selected": view.selected,
        "visible-to-user": True,
    }
    attributes = {
        "index": str(index),
        "text": _text(view),
        "resource-id": view.id if ":" in view.id or not view.id else f"{package}:id/{view.id}",
        "class": f"{_HOMES.get(view.kind, 'android.widget')}.{view.kind}",
        "package": package,
        "content-desc": view.description,
        **{name: "true" if on else "false" for name, on in flags.items()},
        "bounds": f"[{left},{top}][{right},{bottom}]",
        "drawing-order": str(drawing_order),
        "hint": field.hint if field else "",
    }
    orders = {id(child): order for order, child in enumerate(view.drawing_order, 1)}
    children = "".join(
        _node(child, (at, orders[id(child)]), box, package, scale, focus) for at, child in enumerate(view.children)
    )
    return _element("node", _written(*attributes.items()), children)


def _element(tag: str, attributes: str, content: str) -> str:
    return f"<{tag} {attributes}>{content}</{tag}>" if content else f"<{tag} {attributes}/>"


@lru_cache(maxsize=4096)
def _written(*attributes: tuple[str, str]) -> str:
    return " ".join(f'{name}="{escape(_printable(value), _ESCAPES)}"' for name, value in attributes)


def _text(view: View) -> str:
    if view.edits:
        return view.edits.shown or view.edits.hint
    return str(float(view.slides.value)) if view.slides else view.text


def _printable(text: str) -> str:
    """Replace what XML cannot hold with dots, as Android does: one for each UTF-16 unit, so two for an emoji."""
    return _UNPRINTABLE.sub(lambda found: ".." if ord(found[0]) > 0xFFFF else ".", text)
