"""Taps on the demo game's frames, drawn at chosen moments."""

from dataclasses import replace
from functools import cache

import pytest

from agent.collect.background import DRIFT_SECONDS, is_moving_background
from devices.geometry import Pixel, Point, Size
from devices.screen import Screen
from devices.virtual.apps.app import jpeg
from devices.virtual.apps.game_art import Sprite, Stage, around, draw_frame
from grounding.healing import Healer
from grounding.ranking.grounder import Grounder

STAGE = Stage(Size(720, 1560))
STORY = (
    Sprite("farmer", around(80, 530, 110, 140)),
    Sprite("speech", around(180, 660, 336, 120), "Welcome to Pebble Farm, friend!"),
    Sprite("banner", around(80, 600, 110, 32), "Old Moss", "#7a4e2a"),
)


@pytest.fixture(scope="module")
def healer():
    return Healer(Grounder())


@cache
def frame(moment, sprites=STORY):
    return Screen(jpeg(draw_frame(STAGE, sprites, moment)))


def on_stage(x, y):
    return STAGE.size.point(Pixel(x * STAGE.scale, y * STAGE.scale))


@pytest.mark.parametrize(
    ("moment", "height"),
    [(104.11, 200), (104.11, 300), (101.37, 200), (101.37, 300), (113.7, 100)],
    ids=["on a leaf", "on a cloud", "level with a cloud", "with one that comes in", "with one that leaves"],
)
def test_a_tap_on_or_beside_what_drifts_is_on_scenery(healer, moment, height):
    assert is_moving_background(healer, frame(moment), Point(500, height), lambda: frame(moment + DRIFT_SECONDS))


def test_a_bare_place_is_scenery_only_if_something_has_just_passed_it(healer):
    screen, sky = frame(101.37), Point(500, 100)
    assert not is_moving_background(healer, screen, sky, pytest.fail)
    assert is_moving_background(healer, screen, sky, lambda: frame(101.37 + DRIFT_SECONDS), has_changed=True)


@pytest.mark.parametrize("off_centre", [0, 33])
def test_a_wordless_button_that_pulses_is_a_target(healer, off_centre):
    large, small = (Sprite("stick", around(270, 420, side, side)) for side in (72, 58))
    screen, other = frame(100, (*STORY, large)), frame(100 + DRIFT_SECONDS, (*STORY, small))
    assert not is_moving_background(healer, screen, on_stage(270 + off_centre, 420), lambda: other)


def test_a_still_figure_and_a_line_that_is_being_typed_are_targets(healer):
    farmer, speech, name = STORY
    begun = frame(101.37 - DRIFT_SECONDS, (farmer, replace(speech, text="Welcome"), name))
    for point in (on_stage(80, 520), on_stage(335, 660)):
        assert not is_moving_background(healer, frame(101.37), point, lambda: begun)
