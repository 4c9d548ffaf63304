from types import SimpleNamespace

import pytest

from devices.geometry import Size
from devices.screen import Screen
from devices.virtual.demo import demo_phone
from tools.benchmarks.game import game_of, place

SIZES = [Size(1560, 720), Size(1024, 768), Size(1200, 1600)]


@pytest.fixture(autouse=True)
def one_moment(monkeypatch):
    """The clouds and leaves follow the machine's clock, which would give each run other pictures."""
    monkeypatch.setattr("devices.virtual.apps.game.time", SimpleNamespace(monotonic=lambda: 100))


def farm(**phone):
    game = game_of(demo_phone(**phone))
    game.restart()
    game.scene = "farm"
    return game, Screen(game.screenshot())


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("build", [1, 2])
def test_a_button_in_plain_view_is_found_on_a_screen_of_any_shape(healer, size, build):
    (old, was), (new, now) = farm(), farm(build=build, panel=size)
    match = healer.heal(was, place(old, "Market"), now).match
    market = next(sprite for sprite in new.sprites() if sprite.text == "Market")
    assert market.box.contains(new.stage.point(new.size.pixel(match.point)))


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_button_that_took_its_place_is_refused_on_a_screen_of_any_shape(healer, size):
    (old, was), (_, now) = farm(), farm(build=2, panel=size)
    assert healer.heal(was, place(old, "Daily gift"), now).match is None
