"""Where a real screen can be written on: its one-line texts on a plain background, and its empty strips."""

import io
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageFont

from devices.geometry import PixelBox
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.layers import Layers

FONT = "LiberationSans-Regular.ttf"
Colour = tuple[int, int, int]
_LISTS = ("RecyclerView", "ListView", "GridView")
_NOISE = 24  # the most that JPEG moves a plain colour
_LEGIBLE_CONTRAST = 80
_SMALLEST_LETTERS = 0.027  # of the screen's short side: about 10 sp
_LARGEST_CONTROL = 120_000


@dataclass(frozen=True)
class Place:
    """A line on which a text can be painted."""

    node: Node  # the text that is there now; for an empty strip, the view that holds it
    ink: PixelBox  # around the letters that are there now
    room: PixelBox  # the plain background around them
    colour: Colour
    background: Colour
    letters: int  # the font's size

    @property
    def scrolling(self) -> Node | None:
        """The innermost list, or page that scrolls, which holds it."""
        above = list(self.node.ancestors())
        lists = (node for node in above if node.kind.endswith(_LISTS))
        return next(lists, None) or next((node for node in above if "ScrollView" in node.kind), None)

    @property
    def in_list(self) -> bool:
        return self.scrolling is not None and self.scrolling.kind.endswith(_LISTS)

    @property
    def in_control(self) -> bool:
        holders = (self.node, *self.node.ancestors())
        return any((n.clickable or n.checkable) and n.box.area < _LARGEST_CONTROL for n in holders)

    @property
    def setting(self) -> str:
        return "list" if self.in_list else "scrolling page" if self.scrolling else "fixed"

    def size_for(self, text: str) -> int | None:
        """The font size at which a text fits here, a little smaller if need be. None if it does not fit."""
        sizes = (self.letters, round(self.letters * 0.85))
        return next((size for size in sizes if font(size).getlength(text) <= self.room.right - self.room.left), None)


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size)


def has_font() -> bool:
    try:
        return bool(font(20))
    except OSError:
        return False


@cache
def text_places(screen: Screen) -> list[Place]:
    pixels, layers = _pixels(screen), Layers(screen.hierarchy)
    leaves = [node for node in layers.in_front if not node.children and not node.password]
    texts = [node for node in leaves if node.text.strip() and node.text.strip().isprintable()]
    hits = ((node, layers.hit(node.box.center)) for node in texts)
    on_top = [node for node, hit in hits if hit and hit.node is node and not node.checkable]
    return [place for node in on_top if (place := _text_place(node, pixels))]


@cache
def empty_places(screen: Screen) -> list[Place]:
    """Strips of the front window in which nothing is drawn, outside its lists and controls."""
    pixels, layers = _pixels(screen), Layers(screen.hierarchy)
    if not layers.windows:
        return []
    window = max(layers.windows, key=lambda root: root.box.area)
    unit = min(screen.size) // 24
    left, right = max(window.bounds.left, 0) + 2 * unit, min(window.bounds.right, screen.size.width) - 2 * unit
    places = []
    for top in range(max(window.bounds.top, 0) + 3 * unit, min(window.bounds.bottom, len(pixels)) - 5 * unit, 2 * unit):
        room = PixelBox(left, top, right, top + 2 * unit)
        strip, box = pixels[top : room.bottom : 2, left:right:2], screen.size.box(room)
        if not strip.size or _distance(strip, strip[0, 0]).max() > _NOISE:
            continue
        hit = layers.hit(box.center)
        labelled = any(node.text and node.box.intersection(box).area for node in layers.in_front)
        if hit and hit.window is window and not labelled:
            background = tuple(map(int, strip[0, 0]))
            colour = (33, 33, 33) if sum(background) > 380 else (240, 240, 240)
            holder = next((n for n in (hit.node, *hit.node.ancestors()) if n.kind.endswith("Layout")), window)
            while listed := next((n for n in holder.ancestors() if n.kind.endswith(_LISTS)), None):
                holder = listed.parent or window
            place = Place(holder, room._replace(right=left), room, colour, background, unit)
            places += [] if place.in_control else [place]
    return places


def _pixels(screen: Screen) -> np.ndarray:
    """Decoded apart from the screen, which would keep them."""
    return np.asarray(Image.open(io.BytesIO(screen.image)).convert("RGB"))


def _distance(pixels: np.ndarray, colour: np.ndarray) -> np.ndarray:
    return np.abs(pixels.astype(np.int16) - colour).max(axis=-1)


def _text_place(node: Node, pixels: np.ndarray) -> Place | None:
    """None unless the view shows its text as one legible line on a plain background, and nothing else."""
    left, top, right, bottom = node.bounds
    height, width = pixels.shape[:2]
    if left < 0 or top < 0 or right > width or bottom > height or min(right - left, bottom - top) < 8:
        return None
    if node.clickable:  # leave out a button's edge and a field's underline
        inset = (bottom - top) // 5
        top, bottom = top + inset, bottom - inset
        left, right = (left, right) if node.editable else (left + inset, right - inset)
    crop = pixels[top:bottom, left:right]
    if not crop.size:
        return None
    background = np.median(crop[::2, ::2].reshape(-1, 3), axis=0).astype(np.int16)
    distance = _distance(crop, background)
    if distance.max() < _LEGIBLE_CONTRAST:
        return None
    inked = distance > distance.max() / 3
    rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    ink = PixelBox(*map(int, (left + columns[0], top + rows[0], left + columns[-1] + 1, top + rows[-1] + 1)))
    x1, y1, x2, y2 = font(100).getbbox(node.text.strip())
    letters = round(100 * (ink.bottom - ink.top) / max(y2 - y1, 1))
    stretch = (ink.right - ink.left) / max((x2 - x1) * letters / 100, 1)
    if not (0.75 < stretch < 1.45 and _SMALLEST_LETTERS < letters / min(width, height) < 0.2):
        return None
    room = _room(node, ink, letters, pixels, background)
    colour = np.median(crop[distance > 0.85 * distance.max()], axis=0)
    return room and Place(node, ink, room, tuple(map(int, colour)), tuple(map(int, background)), letters)


def _room(node: Node, ink: PixelBox, letters: int, pixels: np.ndarray, background: np.ndarray) -> PixelBox | None:
    """The line of the letters, as far to each side as it is plain. None if something else is drawn on it."""
    middle, half = (ink.top + ink.bottom) // 2, max(round(letters * 0.55), (ink.bottom - ink.top) // 2 + 2)
    top, bottom = max(middle - half, 0), middle + half
    busy = _distance(pixels[top:bottom], background) > 2 * _NOISE
    if busy[[0, -1], ink.left : ink.right].mean() > 0.05:
        return None
    limits = node.bounds if node.clickable else node.window.bounds
    taken = np.flatnonzero(busy.any(axis=0))
    left = max([0, limits.left, *taken[taken < ink.left - 3]]) + letters // 2
    right = min([pixels.shape[1], limits.right, *taken[taken > ink.right + 3]]) - letters // 2
    return PixelBox(int(min(left, ink.left)), top, int(max(right, ink.right)), bottom)
