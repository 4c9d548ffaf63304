"""The shipped model on icons drawn here from plain shapes, which it never saw in training."""

import io
import math

import numpy as np
import onnxruntime
import pytest
from PIL import Image, ImageDraw, ImageFont

from devices.geometry import Box, PixelBox, Size
from devices.screen import Screen
from grounding.perception.icons import icon_scores, propose, read_icons
from grounding.perception.icons.concepts import concepts
from grounding.perception.icons.reading import MODEL

SIZE = Size(1080, 1920)


def magnifier(draw, x, y, ink):
    draw.circle((x - 6, y - 6), 19, outline=ink, width=5)
    draw.line((x + 7, y + 7, x + 25, y + 25), ink, 6)


def cross(draw, x, y, ink):
    for lean in (-20, 20):
        draw.line((x - 20, y - lean, x + 20, y + lean), ink, 6)


def plus(draw, x, y, ink):
    draw.line((x - 22, y, x + 22, y), ink, 6)
    draw.line((x, y - 22, x, y + 22), ink, 6)


def dots(draw, x, y, ink):
    for step in (-18, 0, 18):
        draw.circle((x, y + step), 5, ink)


def bars(draw, x, y, ink):
    for step in (-16, 0, 16):
        draw.line((x - 26, y + step, x + 26, y + step), ink, 5)


def left_arrow(draw, x, y, ink):
    draw.line((x - 22, y, x + 24, y), ink, 6)
    draw.line((x, y - 22, x - 22, y, x, y + 22), ink, 6, joint="curve")


def gear(draw, x, y, ink):
    corners = [(math.tau * step / 32, 28 if step % 4 < 2 else 20) for step in range(32)]
    outline = [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle, radius in corners]
    draw.line(outline + outline[:2], ink, 5, joint="curve")
    draw.circle((x, y), 10, outline=ink, width=5)


TOOLBAR = {
    "search": magnifier,
    "close": cross,
    "add": plus,
    "more options": dots,
    "menu": bars,
    "back": left_arrow,
    "settings": gear,
}


def canvas(paper="white"):
    image = Image.new("RGB", SIZE, paper)
    return image, ImageDraw.Draw(image)


def shot(image) -> Screen:
    image.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return Screen(encoded.getvalue())


def around(x, y, reach=66) -> Box:
    return SIZE.box(PixelBox(x - reach, y - reach, x + reach, y + reach))


def toolbar(paper="white", ink="black") -> tuple[Screen, list[Box]]:
    image, draw = canvas(paper)
    places = [(90 + 150 * index, 200) for index in range(len(TOOLBAR))]
    for paint, place in zip(TOOLBAR.values(), places, strict=True):
        paint(draw, *place, ink)
    return shot(image), [around(*place) for place in places]


@pytest.fixture(scope="module")
def icons():
    return read_icons(*toolbar())


@pytest.mark.parametrize(
    ("paper", "ink"), [("white", "black"), ("#121212", "#ddd"), ("#6200ee", "white"), ("white", "#bbb")]
)
def test_each_icon_is_proposed_once_and_named_in_any_colours(paper, ink):
    screen, controls = toolbar(paper, ink)
    boxes = sorted(propose(screen))
    assert [box.share_inside(control) for box, control in zip(boxes, controls, strict=True)] == [1] * len(TOOLBAR)
    assert [icon.name for icon in read_icons(screen, boxes)] == list(TOOLBAR)


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("magnifying glass", "search"),
        ("放大镜", "search"),
        ("叉号", "close"),
        ("X", "close"),
        ("+", "add"),
        ("the three dots", "more options"),
        ("三个点", "more options"),
        ("hamburger", "menu"),
        ("go back", "back"),
        ("gear", "settings"),
        ("Einstellungen", "settings"),
    ],
)
def test_a_phrase_picks_its_icon(icons, phrase, name):
    scores = dict(zip(TOOLBAR, icon_scores(icons, phrase), strict=True))
    assert scores.pop(name) > 0.5
    assert max(scores.values()) < 0.3


@pytest.mark.parametrize("phrase", ["shopping cart", "分享", "right arrow", "terms and conditions", "zebra", ""])
def test_a_phrase_for_something_else_picks_nothing(icons, phrase):
    assert icon_scores(icons, phrase).max() < 0.2


def test_the_symbol_on_a_round_button_is_read():
    image, draw = canvas()
    draw.circle((900, 1700), 80, "#e53935")
    plus(draw, 900, 1700, "white")
    screen = shot(image)
    assert [icon.name for icon in read_icons(screen, propose(screen))] == ["add"]


def test_a_caption_and_a_badge_do_not_hide_the_icon():
    image, draw = canvas()
    magnifier(draw, 540, 1800, "black")
    draw.circle((566, 1776), 8, "red")
    draw.text((540, 1840), "Discover", "black", ImageFont.load_default(30), "mt")
    assert read_icons(shot(image), [around(540, 1820, reach=90)])[0].name == "search"


def test_a_white_icon_is_proposed_on_a_busy_picture():
    noise = np.random.default_rng(0).integers(0, 200, (240, 135, 3), dtype=np.uint8)
    image = Image.fromarray(noise).resize(SIZE, Image.Resampling.BILINEAR)
    cross(ImageDraw.Draw(image), 900, 300, "white")
    assert max(box.iou(around(900, 300, reach=23)) for box in propose(shot(image))) > 0.6


def test_a_switch_is_one_proposal():
    image, draw = canvas()
    draw.rounded_rectangle((860, 500, 1000, 584), 42, "#0b57d0")
    draw.circle((958, 542), 32, "white")
    screen = shot(image)
    assert [icon.name for icon in read_icons(screen, propose(screen))] == ["switch on"]


def test_text_and_blanks_are_not_icons():
    image, draw = canvas()
    draw.text((540, 500), "Save", "black", ImageFont.load_default(44), "mm")
    for icon in read_icons(shot(image), [around(540, 500), around(540, 900), Box(1200, 0, 1300, 50), Box(5, 5, 5, 5)]):
        assert icon.confidence < 0.2
        assert icon.iconness < 0.3


def test_vectors_match_an_icon_to_itself_in_another_theme(icons):
    dark = read_icons(*toolbar("#121212", "#8ab4f8"))
    scores = np.stack([icon.vector for icon in icons]) @ np.stack([icon.vector for icon in dark]).T
    assert scores.diagonal().min() > 0.9
    assert scores[~np.eye(len(icons), dtype=bool)].max() < 0.6


def test_nothing_to_look_at_gives_nothing():
    assert propose(shot(canvas()[0])) == propose(Screen(display=SIZE)) == []
    assert read_icons(Screen(display=SIZE), []) == []
    assert read_icons(Screen(display=SIZE), [around(100, 100)])[0].confidence < 0.2
    assert icon_scores([], "gear").shape == (0,)


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (2400, 1080)])
def test_odd_frames_and_slivers_are_read(size):
    screen = shot(Image.new("RGB", size, "grey"))
    assert propose(screen) == []
    assert len(read_icons(screen, [Box(0, 0, 1000, 1000), Box(0, 0, 1000, 1), Box(999, 0, 1000, 1000)])) == 3


def test_the_model_is_small_and_was_trained_on_the_listed_concepts():
    trained_on = onnxruntime.InferenceSession(MODEL).get_modelmeta().custom_metadata_map["concepts"]
    assert trained_on.split(",") == [concept.name for concept in concepts()]
    assert MODEL.stat().st_size <= 3_000_000
