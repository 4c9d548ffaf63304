"""A small game, drawn for the tests: anchored sprites over scenery that drifts."""

import io
from dataclasses import dataclass, replace
from random import Random

import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from devices.geometry import Box
from devices.screen import Screen
from grounding.healing import Healer
from grounding.ranking.grounder import Grounder


@dataclass(frozen=True)
class Sprite:
    """Placed in a 360-wide design; `y` counts from the top, the middle or the bottom."""

    text: str
    x: float
    y: float
    anchor: float = 0.5
    width: float = 140
    height: float = 48
    fill: str | None = "#2f8a3a"
    ink: str = "white"
    radius: float = 8
    letters: float = 20
    typed: bool = False

    def but(self, **changes):
        return replace(self, **changes)


class Stage:
    def __init__(self, width=540, height=960, bars=0):
        self.size, self._bars = (width, height), bars
        self._zoom = min(width / 360, (height - 2 * bars) / 640) if height > width else height / 480

    def box(self, sprite):
        x1, y1, x2, y2 = self._pixels(sprite)
        width, height = self.size
        return Box(x1 * 1000 / width, y1 * 1000 / height, x2 * 1000 / width, y2 * 1000 / height)

    def shot(self, sprites, time=0, hand=None, dim=0.0, blur=0, over=()):
        image = self._scenery(time)
        self._draw(image, sprites)
        if hand:
            _, _, x, y = self._pixels(hand)
            x, y = x - 54 * self._zoom, y - (26 - 5 * (time % 3)) * self._zoom
            finger = [(0, 0), (8, 0), (9, 18), (30, 22), (28, 52), (2, 52), (-8, 28), (0, 30)]
            ImageDraw.Draw(image).polygon(
                [(x + a * self._zoom, y + b * self._zoom) for a, b in finger], "#ffd9b0", "black"
            )
        image = image.filter(ImageFilter.GaussianBlur(blur)).point(lambda level: level * (1 - dim))
        self._draw(image, over)
        for top in (0, self.size[1] - self._bars) if self._bars else ():
            image.paste("black", (0, top, self.size[0], top + self._bars))
        image.save(saved := io.BytesIO(), "JPEG", quality=85)
        return Screen(saved.getvalue())

    def _scenery(self, time):
        image, random = Image.new("RGB", self.size, "#7fb6e0"), Random(1)
        for index in range(24):
            reach, colour = (34 * self._zoom, "#cfe3f3") if index < 8 else (4 * self._zoom, "#f2d24b")
            x, y = ((random.random() + time * random.uniform(0.03, 0.09)) % 1 * side for side in self.size)
            ImageDraw.Draw(image).ellipse((x - reach, y - reach, x + reach, y + reach), colour)
        return image

    def _draw(self, image, sprites):
        draw = ImageDraw.Draw(image)
        for sprite in sprites:
            x1, y1, x2, y2 = self._pixels(sprite)
            if sprite.fill:
                draw.rounded_rectangle((x1, y1, x2, y2), sprite.radius * self._zoom, sprite.fill, "#222222", 2)
            font = ImageFont.load_default(sprite.letters * self._zoom)
            x, anchor = (x1 + 12 * self._zoom, "lm") if sprite.typed else ((x1 + x2) / 2, "mm")
            draw.text((x, (y1 + y2) / 2), sprite.text, sprite.ink, font, anchor)

    def _pixels(self, sprite):
        x = self.size[0] / 2 + sprite.x * self._zoom
        y = self._bars + sprite.anchor * (self.size[1] - 2 * self._bars) + sprite.y * self._zoom
        across, down = sprite.width * self._zoom / 2, sprite.height * self._zoom / 2
        return x - across, y - down, x + across, y + down


class Art:
    Stage, Sprite = Stage, Sprite
    phone = Stage()
    title = Sprite("Harbour town", 0, 60, anchor=0, width=260, fill="#6b4423")
    coins = Sprite("Gold 90", 100, 120, anchor=0, width=120, height=36, fill="#333333")
    sail = Sprite("Set sail", -85, -70, anchor=1)
    shop = Sprite("Shop", 85, -70, anchor=1, fill="#2f62c1")
    town = (title, coins, sail, shop)
    camp = (title.but(text="Desert camp"), coins, Sprite("Explore", 0, 0), Sprite("Return home", 0, 80, width=170))
    offer = (
        Sprite("", 0, 0, width=300, height=200, fill="#f6eedb"),
        Sprite("Rate this game", 0, -40, fill=None, ink="black"),
        Sprite("Later", 0, 50),
    )

    @staticmethod
    def market(*goods):
        """The sprites, and each row's button by the name of its goods."""
        buttons = {name: Sprite("Buy", 110, 70 * row - 70, width=80, height=42) for row, name in enumerate(goods)}
        rows = [
            Sprite(name, 0, button.y, width=330, height=60, fill="#f6eedb", ink="black", typed=True)
            for name, button in buttons.items()
        ]
        return (Art.title, *rows, *buttons.values()), buttons


@pytest.fixture(scope="session")
def art():
    return Art


@pytest.fixture(scope="session")
def grounder():
    return Grounder()


@pytest.fixture
def healer(grounder):
    return Healer(grounder)
