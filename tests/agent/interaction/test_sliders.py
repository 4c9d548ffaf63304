"""A slider is set and read back."""

import re

import pytest

from devices.virtual.ui.view import Slider


@pytest.fixture
def sliders(show):
    """Shows Volume below another slider. With a `caption`, only that tells its value."""

    def sliders(volume, caption=None, enabled=True):
        other = Slider(35)

        def layout(app, page):
            page.toolbar("Sound")
            page.slider(other, "bass", "Bass")
            page.slider(volume, "level", "Volume").enabled = enabled
            if caption:
                page.text(caption(volume.value))

        app = show(layout)
        if caption:
            dump = app.dump
            app.dump = lambda: re.sub(r'text="-?\d+\.\d+"', 'text=""', dump())
        return other

    return sliders


def test_a_slider_is_set_and_its_neighbour_left_alone(sliders, do):
    other = sliders(volume := Slider(20))
    result = do("set", "Volume to 80")
    assert result.passed, result.reason
    assert (volume.value, other.value) == (80, 35)


@pytest.mark.parametrize(
    ("slider", "caption", "asked", "value"),
    [
        (Slider(3, high=15, takes_taps=False), None, "11", 11),
        (Slider(0, low=-12, high=12), None, "-7", -7),
        (Slider(20, high=255), None, "255", 255),
        (Slider(20, high=200), None, "25%", 50),
        (Slider(1, high=5, step=0.5), None, "3.5", 3.5),
        (Slider(40, high=200, step=2), lambda value: f"{value / 2:g}%", "80%", 160),
        (Slider(500, high=2000, step=50), lambda value: f"Up to ${value:,.0f}", "1250", 1250),
    ],
)
def test_any_range_is_set(agent, sliders, slider, caption, asked, value):
    sliders(slider, caption)
    result = agent.run(f"set Volume to {asked}")
    assert result.passed, result.reason
    assert slider.value == value


@pytest.mark.parametrize(
    ("slider", "options", "cause"),
    [
        (Slider(20, high=50), {}, "It now reads 50"),
        (Slider(25, step=25), {}, "no position gives that"),
        (Slider(20), {"caption": lambda value: "Loud"}, "could not be read back"),
        (Slider(20), {"caption": lambda value: "Safe up to 80"}, "no number on or beside it follows"),
        (Slider(20), {"enabled": False}, "is disabled"),
    ],
)
def test_a_value_that_cannot_be_reached_or_read_back_fails(agent, sliders, slider, options, cause):
    sliders(slider, **options)
    result = agent.run("set Volume to 80")
    assert result.status == "failed"
    assert cause in result.reason


def test_a_total_that_follows_the_slider_is_not_taken_for_its_value(agent, show):
    guests = Slider(2, high=20)
    show(lambda app, page: (page.slider(guests, label="Guests"), page.text(f"Total ${guests.value * 10:g}")))
    assert agent.run("set Guests to 10").passed
    assert guests.value == 10


def test_a_saved_flow_sets_the_value_from_wherever_the_slider_is(agent, sliders, flow):
    sliders(volume := Slider(20))
    assert agent.run("set Volume to 80", save=flow).passed
    assert (flow / "flow.yaml").read_text().count("do: set Volume to 80") == 1
    volume.value = 95
    assert agent.replay(flow).passed
    assert volume.value == 80
