"""Paints icons, and things that are not icons, as they appear in a phone's screenshot."""

import random
import string
from pathlib import Path

import cv2
import numpy as np
import wordfreq
from PIL import Image, ImageDraw, ImageFont

FONTS = Path("/usr/share/fonts")
CANVAS = 128

Colour = tuple[int, int, int]


def chance(probability: float) -> bool:
    return random.random() < probability


def any_colour() -> Colour:
    kind = random.random()
    if kind < 0.55:
        grey = (
            random.randint(235, 255) if kind < 0.3 else random.randint(0, 50) if kind < 0.45 else random.randint(0, 255)
        )
        return grey, grey, grey
    return random.randint(0, 255), random.randint(0, 255), random.randint(0, 255)


def colour_against(background: Colour, least: int = 70) -> Colour:
    while True:
        colour = any_colour()
        if abs(sum(w * (a - b) for w, a, b in zip((0.3, 0.6, 0.1), colour, background, strict=True))) >= least:
            return colour


def shade_of(background: Colour) -> Colour:
    step = random.randint(10, 45) * (-1 if sum(background) > 380 else 1)
    return tuple(min(max(channel + step, 0), 255) for channel in background)


def gradient(first: Colour, second: Colour, size: tuple[int, int]) -> Image.Image:
    corners = Image.new("RGB", (2, 2))
    corners.putdata([first, random.choice([first, second]), random.choice([first, second]), second])
    return corners.resize(size, Image.Resampling.BILINEAR)


class Painter:
    """Every method returns an RGB patch, cropped as a proposal or a tree node would crop it."""

    def __init__(self, coloured_art: list[np.ndarray]) -> None:
        latin = [*sorted(FONTS.rglob("Roboto-[RMBL]*.ttf")), *sorted(FONTS.rglob("DejaVuSerif.ttf"))]
        self._latin = [ImageFont.truetype(path, 40) for path in latin]
        chinese = [ImageFont.truetype(path, 40, index=2) for path in sorted(FONTS.rglob("NotoSansCJK-*.ttc"))]
        english = [random.choice([str.title, str.lower, str.upper])(word) for word in wordfreq.top_n_list("en", 3000)]
        english += [str(random.randint(0, 10 ** random.randint(1, 4))) for _ in range(400)]
        self._words = [_lettering(word, random.choice(self._latin)) for word in english if len(word) > 1]
        self._words += [_lettering(word, random.choice(chinese)) for word in wordfreq.top_n_list("zh", 3000)]
        letters = [letter for letter in string.ascii_letters + string.digits if letter not in "xXoO0iIlvVTfG"]
        self._letters = [_lettering(letter, font) for letter in letters for font in self._latin]
        han = sorted(set("".join(wordfreq.top_n_list("zh", 3000))) - set("一二三十口") - set(string.printable))
        self._letters += [_lettering(letter, random.choice(chinese)) for letter in han]
        self._photos = [_photo(coloured_art) for _ in range(400)]

    def icon(self, pixels: np.ndarray, may_have_plate: bool = True) -> np.ndarray:
        canvas, behind = self._background()
        size = random.randint(26, 62)
        extent = size
        if may_have_plate and chance(0.2):
            extent = random.randint(56, 76)
            size = int(extent * random.uniform(0.42, 0.75))
            behind = _paint_plate(canvas, extent, behind)
        shape = (size, round(size * random.uniform(0.92, 1.08)))
        corner = ((CANVAS - shape[0]) // 2, (CANVAS - shape[1]) // 2)
        if pixels.ndim == 3:
            art = Image.fromarray(pixels).resize(shape, Image.Resampling.BILINEAR)
            canvas.paste(art, corner, art)
        else:
            colour = colour_against(behind, 30 if chance(0.1) else 70)
            fill = gradient(colour, colour_against(behind), shape) if chance(0.1) else colour
            canvas.paste(
                fill, corner, Image.fromarray(cv2.resize(_restroke(pixels), shape, interpolation=cv2.INTER_AREA))
            )
        if chance(0.07):
            self._paint_badge(canvas, extent)
        if chance(0.08) and extent == size:
            caption = _scaled(random.choice(self._words), random.uniform(0.35, 0.5) * size, 100)
            top = (CANVAS + size) // 2 + random.randint(0, 5)
            canvas.paste(colour_against(behind), ((CANVAS - caption.width) // 2, top), caption)
            return _degrade(np.asarray(canvas)[(CANVAS - size) // 2 - 8 : top + caption.height + 5, 8:-8])
        return _degrade(_crop(canvas, extent, extent))

    def switch(self, on: bool) -> np.ndarray:
        """Material 2, Material 3 and iOS switches, which icon sets do not draw."""
        behind = any_colour() if chance(0.2) else random.choice([(255, 255, 255), (244, 244, 244), (28, 28, 28)])
        canvas = Image.new("RGB", (2 * CANVAS, 2 * CANVAS), behind)
        half_width, thin = random.randint(55, 80), chance(0.4)
        half_height = half_width * (random.uniform(0.32, 0.45) if thin else random.uniform(0.5, 0.64))
        radius = half_height * (random.uniform(1.3, 1.55) if thin else random.uniform(0.5, 0.92))
        strong = colour_against(behind, 50)
        track = tuple((a + b) // 2 for a, b in zip(strong, behind, strict=True)) if thin else strong
        track = shade_of(behind) if chance(0.15 if on else 0.6) else track
        thumb = (
            strong if (thin and on) or (track != strong and chance(0.4)) else random.choice([(252, 252, 252), behind])
        )
        draw, x = ImageDraw.Draw(canvas), CANVAS + (half_width - half_height) * (1 if on else -1)
        bounds = (CANVAS - half_width, CANVAS - half_height, CANVAS + half_width, CANVAS + half_height)
        draw.rounded_rectangle(bounds, half_height, track, strong if not thin and chance(0.3) else None, 6)
        draw.circle((x, CANVAS + 2), radius + 3, shade_of(behind) if thin else None)
        draw.circle((x, CANVAS), radius, thumb)
        return _degrade(_crop(canvas.reduce(2), int(half_width + radius / 2), int(max(half_height, radius))))

    def tab_count(self) -> np.ndarray:
        mask = Image.new("L", (64, 64))
        draw = ImageDraw.Draw(mask)
        draw.rounded_rectangle((5, 5, 58, 58), random.randint(3, 14), None, 255, random.randint(3, 6))
        font = random.choice(self._latin).font_variant(size=random.randint(26, 36))
        draw.text((32, 32), str(random.choice([1, 1, 2, 3, random.randint(1, 30)])), 255, font, "mm")
        return self.icon(np.asarray(mask), may_have_plate=False)

    def not_an_icon(self) -> np.ndarray:
        kind = random.random()
        if kind < 0.25:
            photo, side = random.choice(self._photos), random.randint(30, 76)
            piece = photo.crop((x := random.randint(0, 100), y := random.randint(0, 100), x + 90, y + 90))
            if chance(0.5):
                return _degrade(_crop(piece.resize((CANVAS, CANVAS)), side, side))
            canvas, mask = self._background()[0], Image.new("L", (side, side))
            ImageDraw.Draw(mask).rounded_rectangle((0, 0, side - 1, side - 1), random.choice([0, 6, side // 2]), 255)
            canvas.paste(piece.resize((side, side)), ((CANVAS - side) // 2,) * 2, mask)
            return _degrade(_crop(canvas, side, side))
        canvas, behind = self._background()
        if kind < 0.31:
            return _degrade(_crop(canvas, random.randint(10, 90), random.randint(10, 90)))
        text = _scaled(random.choice(self._letters if kind < 0.6 else self._words), random.randint(14, 44), 96)
        width, height = text.size
        if chance(0.15):
            width, height, colour = width + 16, height + 16, colour_against(behind, 20)
            bounds = [(CANVAS + sign * side) // 2 for sign in (-1, 1) for side in (width, height)]
            ImageDraw.Draw(canvas).rounded_rectangle(bounds, random.randint(2, height // 2), behind := colour)
        colour, left, top = colour_against(behind), (CANVAS - text.width) // 2, (CANVAS - text.height) // 2
        canvas.paste(colour, (left, top), text)
        if chance(0.25):
            other = _scaled(random.choice(self._words), text.height, 96)
            canvas.paste(colour, random.choice([(left + text.width + 3, top), (left, top + text.height + 6)]), other)
        return _degrade(_crop(canvas, width, height))

    def _background(self) -> tuple[Image.Image, Colour]:
        colour, kind = any_colour(), random.random()
        canvas = Image.new("RGB", (CANVAS, CANVAS), colour)
        if kind < 0.08:
            canvas = gradient(colour, shade_of(shade_of(colour)), canvas.size)
        elif kind < 0.18:
            x, y = random.randint(0, 64), random.randint(0, 64)
            photo = random.choice(self._photos).crop((x, y, x + CANVAS, y + CANVAS))
            canvas = Image.blend(canvas, photo, random.uniform(0.15, 0.6))
            colour = canvas.getpixel((CANVAS // 2, CANVAS // 2))
        elif kind < 0.26:  # a divider or the edge of a bar
            near = random.randint(16, 32)
            far = near - random.choice([1, 2, 16])
            edge = random.choice(
                [(0, far, CANVAS, near), (far, 0, near, CANVAS), (0, CANVAS - near, CANVAS, CANVAS - far)]
            )
            canvas.paste(any_colour(), edge)
        return canvas, colour

    def _paint_badge(self, canvas: Image.Image, extent: int) -> None:
        radius = extent * random.uniform(0.09, 0.26)
        x, y = CANVAS / 2 + extent * random.uniform(0.3, 0.5), CANVAS / 2 - extent * random.uniform(0.28, 0.45)
        draw = ImageDraw.Draw(canvas)
        draw.circle((x, y), radius, (240, 60, 50) if chance(0.8) else any_colour())
        if radius > 7:
            digit = _scaled(random.choice(self._letters[:200]), radius * 1.1, 20)
            canvas.paste("white", (int(x - digit.width / 2), int(y - digit.height / 2)), digit)


def _lettering(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    left, top, right, bottom = font.getbbox(text)
    mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font)
    return mask


def _scaled(mask: Image.Image, height: float, widest: int) -> Image.Image:
    scale = min(height / mask.height, widest / mask.width)
    return mask.resize([max(1, round(side * scale)) for side in mask.size], Image.Resampling.BILINEAR)


def _photo(coloured_art: list[np.ndarray]) -> Image.Image:
    """Clouds of colour at several scales, and fragments of drawings for hard edges."""
    rng = np.random.default_rng(random.getrandbits(32))
    clouds = sum(
        cv2.resize(
            rng.normal(0, 1, (n, n, 1)) + rng.normal(0, 0.5, (n, n, 3)), (192, 192), interpolation=cv2.INTER_CUBIC
        )
        * rng.uniform(0, 110)
        / n**0.6
        for n in (3, 6, 14, 40)
    )
    photo = Image.fromarray((clouds + rng.uniform(60, 190)).clip(0, 255).astype(np.uint8))
    for art in random.choices(coloured_art, k=random.randint(0, 9)):
        piece = (
            Image.fromarray(art)
            .resize((random.randint(90, 260), random.randint(90, 260)))
            .rotate(random.random() * 360)
        )
        faded = piece.getchannel("A").point(lambda alpha: alpha * 0.6)
        photo.paste(piece, (random.randint(-100, 120), random.randint(-100, 120)), faded)
    return photo


def _paint_plate(canvas: Image.Image, extent: int, behind: Colour) -> Colour:
    """A round or rounded button; returns the colour that is now behind the glyph."""
    mask, ring = Image.new("L", (2 * extent, 2 * extent)), chance(0.15)
    radius = extent if chance(0.7) else random.randint(4, extent // 2)
    bounds = (0, 0, 2 * extent - 1, 2 * extent - 1)
    ImageDraw.Draw(mask).rounded_rectangle(bounds, radius, None if ring else 255, 255, random.randint(2, 7))
    colour = shade_of(behind) if chance(0.35) else colour_against(behind, 30)
    fill = gradient(colour, shade_of(colour), (extent, extent)) if chance(0.25) else colour
    canvas.paste(fill, ((CANVAS - extent) // 2,) * 2, mask.reduce(2))
    return behind if ring else colour


def _restroke(coverage: np.ndarray) -> np.ndarray:
    kind = random.random()
    if kind < 0.12:
        return cv2.dilate(coverage, np.ones((random.choice([2, 3]),) * 2, np.uint8))
    if kind < 0.4:
        thinner = cv2.erode(coverage, np.ones((random.choice([2, 3, 3, 4]),) * 2, np.uint8))
        return thinner if thinner.sum() > 0.4 * coverage.sum() else coverage
    return coverage


def _crop(canvas: Image.Image, width: int, height: int) -> np.ndarray:
    slack = 7 if chance(0.6) else 22
    left, right, top, bottom = (side // 2 + random.randint(2, slack) for side in (width, width, height, height))
    middle = CANVAS // 2
    return np.asarray(canvas)[max(middle - top, 0) : middle + bottom, max(middle - left, 0) : middle + right]


def _degrade(patch: np.ndarray) -> np.ndarray:
    if chance(0.15) and min(patch.shape[:2]) > 40:
        scale = random.uniform(0.45, 0.8)
        patch = cv2.resize(patch, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    elif chance(0.12):
        patch = cv2.GaussianBlur(patch, (0, 0), random.uniform(0.5, 1.2))
    if chance(0.35):
        jpeg = cv2.imencode(".jpg", patch, [cv2.IMWRITE_JPEG_QUALITY, random.randint(50, 95)])[1]
        patch = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    return np.ascontiguousarray(patch)
