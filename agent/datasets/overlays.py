"""Draw a step on its screenshot: the action in red at the top, a ring on a tap, an arrow along a swipe."""

from __future__ import annotations

import io
import math

from PIL import Image, ImageDraw

from devices.actions import Swipe
from devices.fonts import font
from devices.geometry import Size
from devices.screen import Pixels
from tasks.traces import TraceStep

_RED = "#e00000"
_LONG_SIDE = 1280


def overlay(pixels: Pixels, step: TraceStep, number: int) -> bytes:
    picture = Image.fromarray(pixels)
    picture.thumbnail((_LONG_SIDE, _LONG_SIDE))
    size, draw = Size(*picture.size), ImageDraw.Draw(picture)
    unit = max(min(size) // 120, 2)
    if step.point:
        draw.circle(size.pixel(step.point), unit * 7, outline=_RED, width=unit)
    if isinstance(step.action, Swipe):
        start, end = size.pixel(step.action.start), size.pixel(step.action.end)
        back = math.atan2(start.y - end.y, start.x - end.x)
        barbs = [
            (end.x + 9 * unit * math.cos(back + turn), end.y + 9 * unit * math.sin(back + turn)) for turn in (-0.5, 0.5)
        ]
        draw.line([start, end], _RED, unit)
        draw.line([barbs[0], end, barbs[1]], _RED, unit, "curve")
    caption = " ".join(f"{number}. {step.action or f'OPEN {step.app}'}".split())[:44]
    typeface = font(unit * 6, caption.isascii())
    draw.text(
        (size.width / 2, unit * 2), caption, _RED, typeface, "ma", stroke_width=unit // 2 + 1, stroke_fill="white"
    )
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=85)
    return encoded.getvalue()
