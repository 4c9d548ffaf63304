"""Changes to a real screen, each made in the picture and in the tree alike."""

import copy
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from lxml import etree
from PIL import Image, ImageDraw

from devices.dumps import node_elements, parse_xml
from devices.geometry import PixelBox
from devices.screen import Screen
from tools.benchmarks.verdicts.places import Place, font

Edit = Callable[[Image.Image, list[etree._Element]], None]
_FRINGE = 3  # pixels around letters that JPEG and smoothing have tinted
_TINT = (90, 130, 230)


@dataclass(frozen=True)
class Draft:
    """A real screen, and the changes that are to be made to it."""

    real: Screen
    edits: tuple[Edit, ...] = ()

    def write(self, place: Place, text: str, label: str = "", field: bool = False) -> Self:
        """Replace a text. A label goes into a view of its own, with the text to the right of it."""

        def edit(picture: Image.Image, elements: list[etree._Element]) -> None:
            element = elements[place.node.number]
            _rub_out(picture, place)
            if label:
                size = place.size_for(f"{label}    {text}")
                left = _start(place, font(size).getlength(f"{label}    {text}"))
                caption = copy.deepcopy(element)
                caption.set("resource-id", "")
                element.addprevious(caption)
                _set_text(caption, label, _paint(picture, place, label, left, size))
                left += font(size).getlength(f"{label}    ")
                _set_text(element, text, _paint(picture, place, text, left, size))
            else:
                size = place.size_for(text)
                box = _paint(picture, place, text, _start(place, font(size).getlength(text)), size)
                _set_text(element, text, _around(box, place.node.bounds))
            if field:
                element.attrib.update({"class": "android.widget.EditText", "clickable": "true"})

        return self._with(edit)

    def remove(self, place: Place) -> Self:
        def edit(picture: Image.Image, elements: list[etree._Element]) -> None:
            _rub_out(picture, place)
            elements[place.node.number].getparent().remove(elements[place.node.number])

        return self._with(edit)

    def add(self, place: Place, text: str, button: bool = False) -> Self:
        """Put a new text, or a text button, into an empty strip."""

        def edit(picture: Image.Image, elements: list[etree._Element]) -> None:
            kind = "android.widget.Button" if button else "android.widget.TextView"
            attributes = {"class": kind, "package": place.node.package, "clickable": str(button).lower()}
            element = etree.SubElement(elements[place.node.number], "node", attributes, enabled="true")
            size = place.size_for(text)
            box = _paint(picture, place, text, place.room.left + size // 2 * button, size)
            if button:
                box = box._replace(left=box.left - size // 2, right=box.right + size // 2)
                ImageDraw.Draw(picture).rounded_rectangle(box, size // 3, outline=place.colour, width=2)
            _set_text(element, text, box)

        return self._with(edit)

    def highlight(self, place: Place, strength: float) -> Self:
        """Tint the background of a text. The tree does not show it."""

        def edit(picture: Image.Image, _: list[etree._Element]) -> None:
            margin = place.letters // 2
            box = _around(_grown(place.ink, margin), place.node.bounds)
            part = picture.crop(box)
            picture.paste(Image.blend(part, Image.new("RGB", part.size, _TINT), strength), box[:2])

        return self._with(edit)

    def capture(self, clock: str, quality: int) -> Screen:
        """The screen as a phone would send it at that time."""
        picture, document = Image.open(io.BytesIO(self.real.image)).convert("RGB"), parse_xml(self.real.xml)
        elements = node_elements(document)
        for edit in self.edits:
            edit(picture, elements)
        _paint_clock(picture, clock)
        for node in self.real.hierarchy.bar_nodes:
            if node.id_name == "clock":
                elements[node.number].attrib.update({"text": clock, "content-desc": clock})
        picture.save(encoded := io.BytesIO(), "JPEG", quality=quality)
        return Screen(encoded.getvalue(), etree.tostring(document, encoding="UTF-8", xml_declaration=True))

    def _with(self, edit: Edit) -> Self:
        return type(self)(self.real, (*self.edits, edit))


def _start(place: Place, width: float) -> float:
    """Where a text of that width begins: centred if the real one is, and else where the real one begins."""
    ink, room, view = place.ink, place.room, place.node.bounds
    centred = ink.left - view.left > place.letters / 2 and abs(ink.left + ink.right - view.left - view.right) < 12
    left = (ink.left + ink.right - width) / 2 if centred else ink.left
    return max(room.left, min(left, room.right - width))


def _rub_out(picture: Image.Image, place: Place) -> None:
    ImageDraw.Draw(picture).rectangle(_grown(place.ink, _FRINGE), place.background)


def _paint(picture: Image.Image, place: Place, text: str, left: float, size: int) -> PixelBox:
    middle = (place.room.top + place.room.bottom) / 2
    ImageDraw.Draw(picture).text((left, middle), text, place.colour, font(size), "lm")
    return place.room._replace(left=int(left), right=int(left + font(size).getlength(text)) + 1)


def _paint_clock(picture: Image.Image, clock: str) -> None:
    """In the status bar's corner, over whatever was there."""
    unit = min(picture.size) // 36
    background = picture.getpixel((picture.width // 2, 2))
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 0, 6 * unit, 2 * unit), background)
    draw.text((unit, unit), clock, "black" if sum(background) > 450 else "white", font(round(1.2 * unit)), "lm")


def _set_text(element: etree._Element, text: str, box: PixelBox) -> None:
    element.attrib.update({"text": text, "content-desc": "", "bounds": "[{},{}][{},{}]".format(*box)})


def _grown(box: PixelBox, by: int) -> PixelBox:
    return PixelBox(box.left - by, box.top - by, box.right + by, box.bottom + by)


def _around(one: PixelBox, other: PixelBox) -> PixelBox:
    return PixelBox(*map(min, one[:2], other[:2]), *map(max, one[2:], other[2:]))
