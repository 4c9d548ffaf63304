"""Drawing an answer on its screenshot."""

from __future__ import annotations

from PIL import Image, ImageDraw, ImageFont

from devices.screen import Screen
from grounding.perception.answer import Answer, Match

_FOUND, _RUNNER_UP, _REFUSED = "#00a040", "#e07800", "#d02020"


def draw_answer(screen: Screen, answer: Answer) -> Image.Image:
    """Draw the match in green with its tap point, and the runners-up in orange, numbered as in `Answer.nearest`."""
    picture = Image.new("RGB", screen.size, "white") if screen.pixels is None else Image.fromarray(screen.pixels)
    pen = ImageDraw.Draw(picture)
    unit = max(1, min(screen.size) // 270)
    font = ImageFont.load_default(9 * unit)

    def tag(text: str, x: int, y: int, colour: str) -> None:
        _, _, width, height = pen.textbbox((0, 0), text, font)
        left, top = max(0, min(x, picture.width - width - 2 * unit)), max(0, y - height - 2 * unit)
        pen.rectangle((left, top, left + width + 2 * unit, top + height + 2 * unit), colour)
        pen.text((left + unit, top), text, "white", font)

    def outline(match: Match, text: str, colour: str, width: int) -> None:
        pixels = screen.size.pixel_box(match.box)
        pen.rectangle(pixels, outline=colour, width=width)
        tag(f"{text}: {match.confidence:.0%}", pixels.left, pixels.top, colour)

    for number, match in reversed(list(enumerate(answer.nearest, 1))):
        outline(match, f"#{number}", _RUNNER_UP, unit)
    if answer.match:
        outline(answer.match, "found", _FOUND, 2 * unit)
        pen.circle(screen.size.pixel(answer.match.point), 3 * unit, _FOUND, "white", unit)
    else:
        tag(str(answer.refusal), 0, 0, _REFUSED)
    return picture
