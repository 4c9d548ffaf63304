"""Random colours, surfaces and damage for the pictures that the icon model is trained on."""

import random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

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


def label_reader(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    left, top, right, bottom = font.getbbox(text)
    mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font)
    return mask


def scaled(mask: Image.Image, height: float, widest: int) -> Image.Image:
    scale = min(height / mask.height, widest / mask.width)
    return mask.resize([max(1, round(side * scale)) for side in mask.size], Image.Resampling.BILINEAR)


def fake_photo(coloured_art: list[np.ndarray]) -> Image.Image:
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


def paint_plate(canvas: Image.Image, extent: int, behind: Colour) -> Colour:
    """A round or rounded button; returns the colour that is now behind the glyph."""
    mask, ring = Image.new("L", (2 * extent, 2 * extent)), chance(0.15)
    radius = extent if chance(0.7) else random.randint(4, extent // 2)
    bounds = (0, 0, 2 * extent - 1, 2 * extent - 1)
    ImageDraw.Draw(mask).rounded_rectangle(bounds, radius, None if ring else 255, 255, random.randint(2, 7))
    colour = shade_of(behind) if chance(0.35) else colour_against(behind, 30)
    fill = gradient(colour, shade_of(colour), (extent, extent)) if chance(0.25) else colour
    canvas.paste(fill, ((CANVAS - extent) // 2,) * 2, mask.reduce(2))
    return behind if ring else colour


def restroke(coverage: np.ndarray) -> np.ndarray:
    kind = random.random()
    if kind < 0.12:
        return cv2.dilate(coverage, np.ones((random.choice([2, 3]),) * 2, np.uint8))
    if kind < 0.4:
        thinner = cv2.erode(coverage, np.ones((random.choice([2, 3, 3, 4]),) * 2, np.uint8))
        return thinner if thinner.sum() > 0.4 * coverage.sum() else coverage
    return coverage


def loose_crop(canvas: Image.Image, width: int, height: int) -> np.ndarray:
    slack = 7 if chance(0.6) else 22
    left, right, top, bottom = (side // 2 + random.randint(2, slack) for side in (width, width, height, height))
    middle = CANVAS // 2
    return np.asarray(canvas)[max(middle - top, 0) : middle + bottom, max(middle - left, 0) : middle + right]


def degrade(patch: np.ndarray) -> np.ndarray:
    if chance(0.15) and min(patch.shape[:2]) > 40:
        scale = random.uniform(0.45, 0.8)
        patch = cv2.resize(patch, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    elif chance(0.12):
        patch = cv2.GaussianBlur(patch, (0, 0), random.uniform(0.5, 1.2))
    if chance(0.35):
        jpeg = cv2.imencode(".jpg", patch, [cv2.IMWRITE_JPEG_QUALITY, random.randint(50, 95)])[1]
        patch = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    return np.ascontiguousarray(patch)
