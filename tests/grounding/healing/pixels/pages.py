"""Pages drawn for the tests of judging from pixels. Places are in a design that is 360 wide."""

import io
import math

from PIL import Image, ImageDraw

from devices.fonts import font
from devices.screen import Screen
from grounding.outcomes.judge import Judge
from grounding.outcomes.transition import Transition

TABS = ("Day", "Week", "Month")


def text(words, x, y, size=17):
    return lambda draw, zoom: draw.text((x * zoom, y * zoom), words, "#202020", font(round(size * zoom)), "lm")


def patch(colour, *edges):
    return lambda draw, zoom: draw.rounded_rectangle([edge * zoom for edge in edges], 4 * zoom, colour)


def row(label, value, y):
    return [text(label, 24, y), text(value, 240, y)]


def tabs(chosen, colour="#eceff8"):
    labels = [text(name, 40 + 110 * place, 130) for place, name in enumerate(TABS)]
    return [patch(colour, 16 + 110 * chosen, 110, 120 + 110 * chosen, 150), *labels]


def star(filled):
    def draw_star(draw, zoom):
        corners = [((14, 6)[n % 2], n * math.pi / 5) for n in range(10)]
        points = [((310 + r * math.sin(a)) * zoom, (220 - r * math.cos(a)) * zoom) for r, a in corners]
        draw.polygon(points, "#f5b301" if filled else None, "#f5b301" if filled else "#555555", round(1.5 * zoom))

    return [text("Blue in Green", 24, 220), draw_star]


def switch(on):
    x = 314 if on else 292
    track = patch("#9fc3f5" if on else "#bdbdbd", 292, 213, 334, 227)
    return [text("Wi-Fi", 24, 220), track, patch("#1a63d0" if on else "#777777", x, 209, x + 22, 231)]


def page(*parts, title="Your account", size=(720, 1280), down=0, clock="9:41", quality=80, views=None):
    """With `views`, the page has a tree: its title, and these nodes."""
    zoom, body = size[0] / 360, Image.new("RGB", size, "white")
    for part in parts:
        part(ImageDraw.Draw(body), zoom)
    image = Image.new("RGB", size, "white")
    image.paste(body, (0, round(down * zoom)))
    frame = [text(clock, 12, 11, 12), text(title, 24, 60, 24), text("Help and feedback", 24, 560)]
    for part in frame:
        part(ImageDraw.Draw(image), zoom)
    image.save(saved := io.BytesIO(), "JPEG", quality=quality)
    if views is None:
        return Screen(saved.getvalue())
    heading = view("TextView", (48, 90, 400, 150), title) + view("Button", (48, 1090, 400, 1150), "Help and feedback")
    root = view("FrameLayout", (0, 0, *size), inside=heading + views)
    return Screen(saved.getvalue(), f"<hierarchy>{root}</hierarchy>".encode())


def view(kind, edges, words="", inside=""):
    bounds = "[{},{}][{},{}]".format(*edges)
    attributes = f'class="android.widget.{kind}" package="com.example.app" text="{words}" bounds="{bounds}"'
    return f'<node {attributes} enabled="true" clickable="{str(kind == "Button").lower()}">{inside}</node>'


def failures(healer, recorded, live):
    """The messages of the differences that fail a step. Each side is its screens before and after."""
    differences = Judge(healer).compare(Transition(*recorded), Transition(*live))
    return [difference.message for difference in differences if difference.fails]
