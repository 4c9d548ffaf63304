"""One capture of a phone: the screenshot and the view tree, either of which may be missing."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from devices.caching import cached_property
from devices.dumps import LARGEST_XML_MB
from devices.errors import UsageError
from devices.geometry import SCALE, WHOLE_SCREEN, Box, Size
from devices.hierarchy import DUMP_DEPTH, Hierarchy, Node, parse_hierarchy
from devices.pictures import decoded_jpeg, read_picture, refusing_damage
from devices.text import read_bytes

Pixels = NDArray[np.uint8]
THUMBNAIL = 125  # cells a side
_OVERHANG = 1.02
# A phone at rest sends the same dump again and again.
_PARSED: WeakValueDictionary[tuple[bytes, Size | None], Hierarchy] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Screen:
    """Holds the bytes as the phone sent them, and decodes each half only when asked."""

    image: bytes | None = None
    xml: bytes | None = None
    display: Size | None = None  # needed only when there is no image to take the size from

    @classmethod
    def load(cls, image: Path | None, hierarchy: Path | None = None) -> Screen:
        screen = cls(
            read_picture(image) if image else None, read_bytes(hierarchy, LARGEST_XML_MB) if hierarchy else None
        )
        if image:
            with refusing_damage(image):
                _ = screen.thumbnail  # which reads to the end of the file
        if screen.xml == b"":
            raise UsageError(f"{hierarchy} is empty. Dump the hierarchy again, or leave it out.")
        try:
            _ = screen.hierarchy
        except UsageError as error:
            raise UsageError(f"{hierarchy}: {error}") from error
        return screen

    @classmethod
    def load_paired(cls, image: Path | None, hierarchy: Path | None) -> Screen:
        """Load a screenshot and a dump, and refuse a screenshot that was scaled down from the dump's size."""
        screen = cls.load(image, hierarchy)
        if image and screen.nodes:
            shown, dumped = screen.size, parse_hierarchy(screen.xml or b"").size
            if dumped.width > shown.width * _OVERHANG and dumped.height > shown.height * _OVERHANG:
                raise UsageError(
                    f"{image} is {shown.width}x{shown.height}, but {hierarchy} is of a {dumped.width}x{dumped.height} "
                    "screen. Give the screenshot at its full size, or leave the hierarchy out."
                )
        return screen

    @cached_property
    def size(self) -> Size:
        return self._stated_size or self.hierarchy.size

    @cached_property
    def hierarchy(self) -> Hierarchy:
        """The parsed view tree. Empty when there is no dump."""
        dump = self.xml or b"<hierarchy/>", self._stated_size
        return _PARSED.get(dump) or _PARSED.setdefault(dump, parse_hierarchy(*dump))

    @property
    def nodes(self) -> list[Node]:
        return self.hierarchy.nodes

    @property
    def package(self) -> str:
        return self.hierarchy.package

    @cached_property
    def pixels(self) -> Pixels | None:
        """RGB, height x width x 3."""
        if self.image is None:
            return None
        if (pixels := decoded_jpeg(self.image)) is not None:
            return pixels
        try:
            picture = Image.open(io.BytesIO(self.image))
            return np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))  # which would copy it
        except OSError as error:
            raise UsageError(f"The screenshot is damaged ({error}). Capture it again.") from error

    def crop(self, box: Box) -> Pixels | None:
        """The pixels in a box. None without a screenshot, or if the box is off the screen."""
        left, top, right, bottom = self.size.pixel_box(box)
        if self.pixels is None or right <= left or bottom <= top:
            return None
        return self.pixels[top:bottom, left:right]

    @cached_property
    def thumbnail(self) -> Pixels | None:
        """RGB on a fixed coarse grid, for telling frames apart at a fraction of the cost of `pixels`."""
        return None if self.image is None else _thumbnail(self.image)

    def thumbnail_inside(self, box: Box) -> Pixels | None:
        """The thumbnail's cells that lie wholly in a box. None without a screenshot, or if there are none."""
        left, top, right, bottom = (edge * THUMBNAIL / SCALE for edge in box.intersection(WHOLE_SCREEN))
        if self.thumbnail is None or min(int(right) - math.ceil(left), int(bottom) - math.ceil(top)) <= 0:
            return None
        return self.thumbnail[math.ceil(top) : int(bottom), math.ceil(left) : int(right)]

    @property
    def gaps(self) -> list[str]:
        """What is missing from this capture, in words for the step's record."""
        gaps = ["screenshot refused"] if self.image is None else []
        if self.hierarchy.is_cut_off:
            gaps.append(f"tree cut off at {DUMP_DEPTH} levels")
        return gaps if self.hierarchy.app_nodes[1:] else [*gaps, "empty dump"]

    def blanked(self, boxes: list[Box]) -> bytes | None:
        """The screenshot with these places greyed out."""
        if self.pixels is None or not boxes:
            return self.image
        pixels, encoded = self.pixels.copy(), io.BytesIO()
        for left, top, right, bottom in map(self.size.pixel_box, boxes):
            pixels[top:bottom, left:right] = 85
        Image.fromarray(pixels).save(encoded, "JPEG", quality=90)
        return encoded.getvalue()

    def without_tree(self) -> Screen:
        return Screen(self.image, None, self.size)

    @cached_property
    def _stated_size(self) -> Size | None:
        return Size(*Image.open(io.BytesIO(self.image)).size) if self.image is not None else self.display


@lru_cache(maxsize=8)  # a phone at rest sends the same picture again and again
def _thumbnail(image: bytes) -> Pixels:
    picture = Image.open(io.BytesIO(image))
    picture.draft("RGB", (THUMBNAIL, THUMBNAIL))
    return np.asarray(picture.convert("RGB").resize((THUMBNAIL, THUMBNAIL), Image.Resampling.BOX))
