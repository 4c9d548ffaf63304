"""Find a picture that a user cut out, at any scale. A dimmed or recoloured one does not count."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from devices.errors import UsageError
from devices.geometry import SCALE, Box, PixelBox, Size
from devices.screen import Screen

Picture = NDArray[np.uint8]  # RGBA
_SCALES = np.geomspace(1 / 4, 4, 47)  # 6% apart
_FINER_SCALES = np.geomspace(1 / 1.05, 1.05, 7)
_COARSE_SIDE, _FINE_SIDE = 24, 96  # the picture's mean side while searching, and while comparing
_COARSE_SHORT_SIDE = 16  # at least, or the words of a wide button would be lost
_SMALLEST_SIDE = 12  # in the screen's pixels
_WORTH_COMPARING, _ALIKE = 0.55, 0.9  # correlations
_MOST_PLACES = 40
_MOST_STRETCH = 0.06
_OPAQUE = 240
_EDGE = 2  # pixels
_MOST_TINT = 20  # of 255
_MOST_LOCAL_ERROR = 0.13  # of the picture's contrast


def load_picture(path: Path) -> Picture:
    try:
        with Image.open(path) as image:
            picture = np.asarray(ImageOps.exif_transpose(image).convert("RGBA"))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UsageError(f"{path} is not a picture that can be read. Save it as PNG or JPEG.") from error
    shown = picture[..., :3][picture[..., 3] > 127]
    if not shown.size or shown.std(axis=0).max() < 2:
        raise UsageError(f"{path} is all one colour, so it cannot be told apart. Cut it with some of its background.")
    return picture


def find_picture(screen: Screen, picture: Picture) -> list[Box]:
    """Return every place that shows the picture."""
    if (pixels := screen.pixels) is None:
        return []
    places: list[Box] = []
    for _, place in sorted(_rough_places(pixels, picture), reverse=True)[: _MOST_PLACES * 3]:
        if all(place.iou(other) < 0.5 for other in places):
            places.append(place)
    compared = filter(None, (_compare(screen, picture, place) for place in places[:_MOST_PLACES]))
    found: list[Box] = []
    for _, place in sorted(compared, reverse=True):
        if all(place.iou(other) < 0.2 for other in found):
            found.append(place)
    return found


def _rough_places(pixels: Picture, picture: Picture) -> Iterator[tuple[float, Box]]:
    """Search shrunken copies of the screen with a small copy of the picture."""
    side = _mean_side(picture)
    small = _resized(picture, min(1, max(_COARSE_SIDE / side, _COARSE_SHORT_SIDE / min(picture.shape[:2]))))
    template, grey = _grey(_on_its_mean(small)), _grey(pixels)
    for scale in (scale for scale in _SCALES if scale * side >= _SMALLEST_SIDE):
        shrunk = _resized(grey, _mean_side(small) / (scale * side))
        if (scores := _correlations(shrunk, template)) is None:
            return
        peaks = np.argwhere((scores > _WORTH_COMPARING) & (scores == cv2.dilate(scores, np.ones((5, 5)))))
        size, (height, width) = Size(*shrunk.shape[::-1]), template.shape
        for y, x in peaks[np.argsort(-scores[tuple(peaks.T)])[:_MOST_PLACES]].tolist():
            yield float(scores[y, x]), size.box(PixelBox(x, y, x + width, y + height))


def _compare(screen: Screen, picture: Picture, place: Box) -> tuple[float, Box] | None:
    """Fit the picture to a rough place. Returns its score and box if it is the same in shape, detail and colour."""
    side = (place.area * screen.size.width * screen.size.height) ** 0.5 / SCALE
    fine = _resized(picture, min(_FINE_SIDE, side, _mean_side(picture)) / _mean_side(picture))
    # Edges blend with whatever lies behind them, so they are left out.
    inner = cv2.erode(fine[..., 3], np.ones((2 * _EDGE + 1,) * 2), borderType=cv2.BORDER_CONSTANT, borderValue=[0])
    template, is_opaque = _on_its_mean(fine), inner > _OPAQUE
    if (fit := _aligned(screen, template, place, _mean_side(fine) / side)) is None or not is_opaque.any():
        return None
    patch = np.where(is_opaque[..., None], fit[0], template)
    seen, wanted = (cv2.GaussianBlur(it.astype(np.float32), (0, 0), 1) for it in (patch, template))
    error = np.where(is_opaque[..., None], seen - wanted, 0)
    score = float(np.corrcoef(*((it[is_opaque] - it[is_opaque].mean(axis=0)).ravel() for it in (seen, wanted)))[0, 1])
    is_alike = score > _ALIKE and abs(error[is_opaque].mean(axis=0)).max() < _MOST_TINT
    # One changed digit hardly moves the correlation, so no small part may differ either.
    local_error = cv2.blur(abs(error).max(axis=2), (3, 3)).max() / np.ptp(wanted[is_opaque], axis=0).max()
    is_alike = is_alike and local_error < _MOST_LOCAL_ERROR
    return (score, fit[1]) if is_alike else None


def _aligned(screen: Screen, template: Picture, place: Box, zoom: float) -> tuple[Picture, Box] | None:
    """Return the pixels near a place that fit the template best, at its size, and their box."""
    x, y = place.width / 5, place.height / 5
    around = screen.size.pixel_box(Box(place.x1 - x, place.y1 - y, place.x2 + x, place.y2 + y))
    if (crop := screen.crop(screen.size.box(around))) is None:
        return None
    zooms = [_resized(crop, zoom * finer) for finer in _FINER_SCALES]
    scored = [(scores, it) for it in zooms if (scores := _correlations(it, template)) is not None]
    if not scored:
        return None
    scores, zoomed = max(scored, key=lambda each: each[0].max())
    (left, top), (height, width) = cv2.minMaxLoc(scores)[3], template.shape[:2]
    warp = np.array([[1, 0, left], [0, 1, top]], np.float32)
    with contextlib.suppress(cv2.error):  # it does not converge on another picture
        inner = np.array([[1, 0, _EDGE], [0, 1, _EDGE], [0, 0, 1]], np.float32)
        middle, whole = _grey(template)[_EDGE:-_EDGE, _EDGE:-_EDGE], _grey(zoomed)
        refined = cv2.findTransformECC(middle, whole, warp @ inner, cv2.MOTION_AFFINE)[1] @ np.linalg.inv(inner)
        warp = np.asarray(refined, np.float32) if abs(refined[:, :2] - np.eye(2)).max() < _MOST_STRETCH else warp
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(zoomed, warp, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    corners = np.array([[0, 0, 1], [width, height, 1]]) @ warp.T * crop.shape[1] / zoomed.shape[1] + around[:2]
    return np.asarray(patch, np.uint8), screen.size.box(PixelBox(*corners.ravel().round().astype(int).tolist()))


def _grey(picture: Picture) -> Picture:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)


def _correlations(image: Picture, template: Picture) -> NDArray[np.float32] | None:
    """Return how well the template matches at each place, or None if it does not fit in the image."""
    if any(whole < part for whole, part in zip(image.shape, template.shape, strict=True)):
        return None
    return np.asarray(np.nan_to_num(cv2.matchTemplate(image, template, cv2.TM_CCOEFF_NORMED)), np.float32)


def _on_its_mean(picture: Picture) -> Picture:
    """Fill the transparent parts with the mean colour of the rest, which then adds nothing to a correlation."""
    colours, alpha = picture[..., :3], picture[..., 3:] / 255
    return np.asarray(colours * alpha + (colours * alpha).sum(axis=(0, 1)) / alpha.sum() * (1 - alpha), np.uint8)


def _resized(image: Picture, scale: float) -> Picture:
    size = [max(2, round(side * scale)) for side in image.shape[1::-1]]
    return np.asarray(
        cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR), np.uint8
    )


def _mean_side(picture: Picture) -> float:
    return float((picture.shape[0] * picture.shape[1]) ** 0.5)
