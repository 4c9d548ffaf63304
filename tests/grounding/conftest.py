import io
from contextlib import contextmanager

import pytest
from lxml import etree
from PIL import Image, ImageDraw, ImageFont

from devices.geometry import Box, PixelBox, Size
from devices.screen import Screen
from grounding.ranking.grounder import Grounder

SIZE = Size(540, 1200)


class Page:
    """A screenshot and its tree, drawn together. Every method takes pixels and returns the box in 0-1000."""

    def __init__(self):
        self.picture = Image.new("RGB", SIZE, "white")
        self.pen = ImageDraw.Draw(self.picture)
        self.root = self.parent = etree.Element("hierarchy")
        self.window((0, 0, *SIZE))

    def window(self, bounds, package="com.example", first=False):
        self.parent, self.package = self.root, package
        self.parent = self._element("FrameLayout", bounds)
        if first:
            self.root.insert(0, self.parent)

    def node(self, kind, bounds, **attributes):
        self._element(kind, bounds, **attributes)
        return SIZE.box(PixelBox(*bounds))

    @contextmanager
    def group(self, bounds, kind="LinearLayout", **attributes):
        outer, self.parent = self.parent, self._element(kind, bounds, **attributes)
        yield SIZE.box(PixelBox(*bounds))
        self.parent = outer

    def paint(self, text, x, y, colour="black", anchor="lt") -> Box:
        """Text that the tree does not know of."""
        font = ImageFont.load_default(24)
        self.pen.text((x, y), text, colour, font, anchor)
        left, top, right, bottom = self.pen.textbbox((x, y), text, font, anchor)
        return SIZE.box(PixelBox(left - 2, top - 4, right + 2, bottom + 4))

    def text(self, text, x, y, **attributes):
        return self.node("TextView", SIZE.pixel_box(self.paint(text, x, y)), text=text, **attributes)

    def button(self, text, x, y, width=200, colour="#1a5fd0"):
        bounds = (x, y, x + width, y + 60)
        self.pen.rounded_rectangle(bounds, 8, colour)
        self.paint(text, x + width // 2, y + 30, "white", "mm")
        return self.node("Button", bounds, text=text, clickable=True)

    def field(self, y, text="", **attributes):
        bounds = (30, y, 510, y + 64)
        self.pen.rectangle(bounds, outline="grey", width=2)
        if text:
            self.paint(text, 46, y + 22)
        return self.node("EditText", bounds, text=text, clickable=True, **attributes)

    def row(self, text, y, switch=False):
        """The switch's box if there is one, else the row's."""
        with self.group((0, y, 540, y + 84), clickable=True) as row:
            self.text(text, 30, y + 32)
            if not switch:
                return row
            self.pen.rounded_rectangle((450, y + 26, 510, y + 58), 16, "#1a5fd0")
            self.pen.ellipse((482, y + 30, 506, y + 54), "white")
            return self.node("Switch", (440, y + 16, 520, y + 68), checkable=True)

    def icon(self, shape, x, y, **attributes):
        if shape == "plus":
            self.pen.line((x - 13, y, x + 13, y), "black", 3)
            self.pen.line((x, y - 13, x, y + 13), "black", 3)
        elif shape == "magnifier":
            self.pen.ellipse((x - 14, y - 14, x + 6, y + 6), outline="black", width=3)
            self.pen.line((x + 3, y + 3, x + 14, y + 14), "black", 4)
        return self.node("ImageButton", (x - 32, y - 32, x + 32, y + 32), clickable=True, **attributes)

    def dim(self, panel):
        self.picture.paste(self.picture.point(lambda value: value * 0.4))
        self.pen.rectangle(panel, "white")

    def screen(self, shown="both") -> Screen:
        png = io.BytesIO()
        self.picture.save(png, "PNG")
        image = png.getvalue() if shown != "tree" else None
        return Screen(image, etree.tostring(self.root) if shown != "pixels" else None, SIZE)

    def _element(self, kind, bounds, description="", id="", **attributes):
        named = {name: str(value).lower() if value is True else value for name, value in attributes.items()}
        named |= {"class": f"android.widget.{kind}", "content-desc": description, "resource-id": id}
        named |= {"package": self.package, "bounds": "[{},{}][{},{}]".format(*bounds)}
        return etree.SubElement(self.parent, "node", named)


@pytest.fixture
def page():
    return Page()


@pytest.fixture(scope="session")
def grounder():
    return Grounder()


@pytest.fixture
def finds(grounder, page):
    def check(description, box, shown="both"):
        answer = grounder.locate(page.screen(shown), description)
        assert answer.match, f"{description!r} was refused as {answer.refusal}"
        assert box.contains(answer.match.point), f"{description!r} led to {answer.match}"
        return answer.match

    return check


@pytest.fixture
def refuses(grounder, page):
    def check(description, shown="both", why="not here"):
        answer = grounder.locate(page.screen(shown), description)
        assert (answer.match, answer.refusal) == (None, why), description
        return answer

    return check
