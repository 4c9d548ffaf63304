"""Windows as pixels."""

from __future__ import annotations

from collections.abc import Sequence

from PIL import Image, ImageDraw

from devices.fonts import font
from devices.geometry import Box, Size
from devices.virtual.ui.view import Theme, View, Window

# Strokes on a 24-point grid; three numbers make a ring.
_ICONS: dict[str, list[tuple[float, ...]]] = {
    "back": [(20, 12, 4, 12), (11, 5, 4, 12, 11, 19)],
    "search": [(10, 10, 6.5), (14.5, 14.5, 21, 21)],
    "cart": [(2, 3, 5, 3, 8, 16, 19, 16, 22, 7, 6, 7), (9, 20.5, 1.8), (18, 20.5, 1.8)],
    "more": [(12, 5, 2), (12, 12, 2), (12, 19, 2)],
    "home": [(12, 12, 8)],
    "recent": [(5, 5, 19, 5, 19, 19, 5, 19, 5, 5)],
    "sliders": [(3, 7, 12, 7), (15, 7, 3), (18, 7, 21, 7), (3, 17, 6, 17), (9, 17, 3), (12, 17, 21, 17)],
    "star": [(12, 2, 15, 9, 22, 9.5, 16.5, 14, 18.5, 21, 12, 17, 5.5, 21, 7.5, 14, 2, 9.5, 9, 9, 12, 2)],
    "spinner": [(12, 2, 17, 3.5, 20.5, 7, 22, 12, 20.5, 17, 17, 20.5, 12, 22, 7, 20.5, 3.5, 17)],
}


def paint(windows: Sequence[Window], size: Size, scale: float, theme: Theme) -> Image.Image:
    picture = Image.new("RGB", size, theme.paper)
    for window in windows:
        if window.modal:
            picture = picture.point([round(level * 0.45) for level in range(256)] * 3)
        _paint(picture, window.root, (0, 0), scale, theme)
    return picture


def _paint(picture: Image.Image, view: View, origin: tuple[int, int], scale: float, theme: Theme) -> None:
    box = Box(*(round(edge * scale) - origin[axis % 2] for axis, edge in enumerate(view.box)))
    if not box.area or box.y2 < 0 or box.y1 > picture.height:
        return
    draw = ImageDraw.Draw(picture)
    ink = view.ink or theme.ink
    if view.fill:
        draw.rounded_rectangle(box, view.radius * scale, view.fill)
    if view.icon:
        _icon(draw, view.icon, box, scale, ink)
    if view.checked is not None:
        _switch(draw, view.checked, box, theme)
    text, left = view.text, box.x1
    if view.edits:
        text, left = view.edits.shown.replace("•", "*") or view.edits.hint, box.x1 + 12 * scale
        ink = theme.ink if view.edits.value else theme.faint
    if text:
        at, anchor = (box.center, "mm") if view.centered else ((left, box.center.y), "lm")
        draw.text(at, " ".join(text.split()), ink, font(round(view.font * scale), text.isascii()), anchor)

    if view.scrolls:
        left, top, right, bottom = box.rounded()
        viewport = picture.crop((left, top, right, bottom))
        for child in view.children:
            _paint(viewport, child, (origin[0] + left, origin[1] + top), scale, theme)
        picture.paste(viewport, (left, top))
    else:
        for child in view.children:
            _paint(picture, child, origin, scale, theme)


def _icon(draw: ImageDraw.ImageDraw, name: str, box: Box, scale: float, ink: str) -> None:
    left, top, width = box.center.x - 12 * scale, box.center.y - 12 * scale, round(2 * scale)
    for stroke in _ICONS[name]:
        points = [(left + x * scale, top + y * scale) for x, y in zip(stroke[::2], stroke[1::2], strict=False)]
        if len(stroke) == 3:
            draw.circle(points[0], stroke[2] * scale, outline=ink, width=width)
        else:
            draw.line(points, ink, width, "curve")


def _switch(draw: ImageDraw.ImageDraw, on: bool, box: Box, theme: Theme) -> None:
    radius = box.height / 2
    draw.rounded_rectangle(box, radius, theme.accent if on else "#9a9fa8")
    draw.circle((box.x2 - radius if on else box.x1 + radius, box.center.y), radius * 0.72, "#fff")
