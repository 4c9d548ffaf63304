"""A slider is read by its own number, in the unit that was asked for."""

import pytest

from devices.virtual.ui.view import Slider


@pytest.fixture
def show(virtual, install):
    return lambda layout: virtual.launch(install(layout).package)


@pytest.mark.parametrize(
    ("name", "caption", "asked", "value"),
    [
        ("Seats", lambda value: f"{value * 5:g} €", "10", 10),
        ("Seats", lambda value: f"{value * 5:g} €", "40 €", 8),
        ("Highest price", lambda value: f"${value * 5:g}", "40", 8),
        ("Duration", lambda value: f"{value * 5:g} min", "30 minutes", 6),
    ],
)
def test_the_number_that_is_meant_is_set(agent, show, name, caption, asked, value):
    slider = Slider(2, high=20)
    show(lambda app, page: (page.slider(slider, label=name), page.text(caption(slider.value))))
    result = agent.run(f"set {name} to {asked}")
    assert result.passed, result.reason
    assert slider.value == value


def test_another_unit_is_refused_and_the_slider_left_alone(agent, show):
    slider = Slider(2, high=20)
    show(lambda app, page: (page.slider(slider, label="Weight"), page.text(f"{slider.value:g} kg")))
    result = agent.run("set Weight to 10 lb")
    assert (result.status, slider.value) == ("failed", 2)
    assert "reads 2 kg" in result.reason
