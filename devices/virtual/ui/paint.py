"""Windows as pixels."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from PIL import Image, ImageDraw

from devices.fonts import font
from devices.geometry import Box
from devices.virtual.ui.view import Slider, Theme, View, Window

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
_DIALOG_DIM = 0.55
_DISABLED_OPACITY = 0.38


def appearance(view: View) -> Hashable:
    """Everything that decides how a view is painted. Views of equal appearance give equal pictures."""
    content = (view.text, view.edits and (view.edits.shown, view.edits.hint), view.checked, repr(view.slides))
    style = (view.fill, view.ink, view.font, view.centered, view.radius, view.icon, view.dims)
    state = (view.drawn, view.enabled, bool(view.scrolls))
    return view.box, content, style, state, tuple(map(appearance, view.drawing_order))


def paint(windows: Sequence[Window], picture: Image.Image, scale: float, theme: Theme) -> Image.Image:
    """Paint windows over a picture, bottom first."""
    for window in windows:
        if window.modal:
            picture = _dimmed(picture, _DIALOG_DIM)
        _paint(picture, window.root, (0, 0), scale, theme)
    return picture


def _paint(picture: Image.Image, view: View, origin: tuple[int, int], scale: float, theme: Theme) -> None:
    box = Box(*(round(edge * scale) - origin[axis % 2] for axis, edge in enumerate(view.box)))
    if not view.drawn or not box.area or box.y2 < 0 or box.y1 > picture.height:
        return
    area = box.rounded()
    behind = None if view.enabled else picture.crop(area)
    if view.dims:
        picture.paste(_dimmed(picture.crop(area), view.dims), area)
    _paint_content(picture, view, box, scale, theme)
    if view.scrolls:  # a list clips its rows
        viewport = picture.crop(area)
        for child in view.drawing_order:
            _paint(viewport, child, (origin[0] + area[0], origin[1] + area[1]), scale, theme)
        picture.paste(viewport, area)
    else:
        for child in view.drawing_order:
            _paint(picture, child, origin, scale, theme)
    if behind:
        picture.paste(Image.blend(behind, picture.crop(area), _DISABLED_OPACITY), area)


def _paint_content(picture: Image.Image, view: View, box: Box, scale: float, theme: Theme) -> None:
    draw = ImageDraw.Draw(picture)
    ink = view.ink or theme.ink
    if view.fill:
        draw.rounded_rectangle(box, view.radius * scale, view.fill)
    if view.icon:
        _icon(draw, view.icon, box, scale, ink)
    if view.checked is not None:
        _switch(draw, view.checked, box, theme)
    if view.slides:
        _slider(draw, view.slides, box, scale, theme)
    text, left = view.text, box.x1
    if view.edits:
        text, left = view.edits.shown.replace("•", "*") or view.edits.hint, box.x1 + 12 * scale
        ink = theme.ink if view.edits.value else theme.faint
    if text:
        at, anchor = (box.center, "mm") if view.centered else ((left, box.center.y), "lm")
        draw.text(at, " ".join(text.split()), ink, font(round(view.font * scale), text.isascii()), anchor)


def _dimmed(picture: Image.Image, amount: float) -> Image.Image:
    return picture.point([round(level * (1 - amount)) for level in range(256)] * 3)


def _slider(draw: ImageDraw.ImageDraw, slider: Slider, box: Box, scale: float, theme: Theme) -> None:
    in_points = Box(*(edge / scale for edge in box))
    left, right, thumb = (x * scale for x in (*slider.track(in_points), slider.thumb(in_points)))
    y, width = box.center.y, round(4 * scale)
    draw.line((left, y, right, y), "#9a9fa8", width)
    draw.line((left, y, thumb, y), theme.accent, width)
    draw.circle((thumb, y), 10 * scale, theme.accent)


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
