"""A target is scrolled for in every list of a screen."""

import pytest

from devices.geometry import Box
from devices.virtual.ui.view import Scroller, View

FILMS = ["Alien", "Brazil", "Casablanca", "Dune", "Fargo"]
SONGS = ["Imagine", "Jolene", "Kashmir", "Layla", "Respect"]


@pytest.fixture
def opened():
    return []


@pytest.fixture
def opens(opened):
    def opens(app, name):
        return lambda: (opened.append(name), app.go(lambda page: page.text(f"All about {name}")))

    return opens


@pytest.fixture
def shelves(show, opens):
    def shelves(rows_above=0):
        films, songs = Scroller(), Scroller()

        def layout(app, page):
            page.toolbar("Library")
            page.scrolling(app.scroller)
            page.carousel(films, [(name, opens(app, name)) for name in FILMS], "shelf")
            for number in range(rows_above):
                page.row(f"News {number}")
            page.carousel(songs, [(name, opens(app, name)) for name in SONGS], "shelf")
            page.text("That is all")

        show(layout)
        return songs

    return shelves


@pytest.mark.parametrize("rows_above", [0, 14])
def test_each_sideways_list_is_searched(shelves, do, opened, rows_above):
    shelves(rows_above)
    result = do("tap", "Respect")
    assert result.passed, result.reason
    assert opened == ["Respect"]


def test_a_recorded_target_is_scrolled_for_in_the_second_sideways_list(agent, shelves, opened, flow):
    songs = shelves()
    songs.offset = 300
    assert agent.run("tap Layla", save=flow).passed
    songs.offset = 0
    result = agent.replay(flow)
    assert result.passed, result.reason
    assert opened == ["Layla", "Layla"]


@pytest.mark.parametrize("rows_above", [3, 12])
def test_a_list_is_scrolled_past_a_map_that_keeps_drags(show, do, opens, opened, rows_above):
    drags = []

    def layout(app, page):
        page.toolbar("Hotel")
        page.scrolling(app.scroller)
        for number in range(rows_above):
            page.row(f"Review {number}")
        shade = ["#cde", "#7a9"][len(drags) % 2]  # the map moves, and the list does not
        page.add(View("View", page.band(460, 0), description="Map", fill=shade, on_drag=lambda: drags.append(1)))
        for number in range(6):
            page.row(f"Room {number}")
        page.row("Directions", on_tap=opens(app, "Directions"))

    show(layout)
    result = do("tap", "Directions")
    assert result.passed, result.reason
    assert opened == ["Directions"]


def test_a_list_inside_a_list_is_searched(show, do, opens, opened):
    inner = Scroller(limit=300)

    def layout(app, page):
        page.toolbar("Order")
        page.scrolling(app.scroller)
        page.row("Size")
        holder = page.add(View("RecyclerView", page.band(200, 24), id="extras", scrolls=inner))
        for place, name in enumerate(FILMS + SONGS):
            top = holder.box.y1 + 50 * place - inner.offset
            holder.children.append(View("TextView", Box(24, top, 336, top + 50), name, on_tap=opens(app, name)))
        page.row("Notes")

    show(layout)
    result = do("tap", "Respect")
    assert result.passed, result.reason
    assert opened == ["Respect"]


def test_a_missing_target_ends_the_search(agent, shelves, opened):
    shelves()
    assert '"Checkout" is not on the screen' in agent.run("tap Checkout").reason
    assert opened == []
