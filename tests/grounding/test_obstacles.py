"""What a tap reaches, and why something cannot take one."""

import subprocess
import sys

import pytest

from devices.geometry import Point
from grounding.perception.answer import Match

WHOLE = (0, 0, 540, 1200)


@pytest.fixture
def obstacle(grounder, page):
    def of(label, shown="both", recorded=None):
        model = grounder.screen_model(page.screen(shown))
        node = next(node for node in model.screen.nodes if node.label == label)
        found = model.obstacle(Match(node.box.center, node.box, label, 1, "tree", node=node), recorded)
        return found and found.reason

    return of


def suggest(page, *words):
    """A list that is drawn over the page from y=480 on, and that the tree does not know of."""
    page.pen.rectangle((20, 480, 520, 760), "#f4f4f4", "grey")
    for row, word in enumerate(words):
        page.paint(word, 60, 520 + 70 * row)


def test_plain_controls_are_found_free_without_loading_a_model(page, tmp_path):
    page.button("Continue", 30, 500)
    page.row("Wi-Fi and networks", 700, switch=True)
    page.icon("plus", 480, 100, description="New")
    screen = page.screen()
    (tmp_path / "image").write_bytes(screen.image)
    (tmp_path / "tree").write_bytes(screen.xml)
    program = """
import sys
from pathlib import Path
from devices.screen import Screen
from grounding.ranking.grounder import Grounder
model = Grounder().screen_model(Screen.load(*map(Path, sys.argv[1:])))
print([model.obstacle(candidate) for candidate in model.in_tree], "onnxruntime" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "image", tmp_path / "tree"], text=True)
    assert printed.strip() == "[None, None, None, None] False"


def test_a_disabled_control_and_its_parts_are_disabled(page, obstacle):
    page.text("Pay", 30, 100, clickable=True, enabled="false")
    with page.group((0, 200, 540, 280), clickable=True, enabled="false"):
        page.text("Express delivery", 30, 230)
        page.icon("plus", 480, 240, description="More")
    assert {obstacle(label) for label in ("Pay", "Express delivery", "More")} == {"is disabled"}


def test_a_disabled_page_does_not_disable_what_is_on_it(page, obstacle):
    with page.group(WHOLE, "SwipeRefreshLayout", enabled="false"):
        page.button("Pay", 30, 100)
    assert obstacle("Pay") is None


@pytest.mark.parametrize("word", ["Paris", "Portland", "Contagem"])
def test_a_suggestion_that_is_not_in_the_tree_covers_a_button(page, obstacle, word):
    page.button("Continue", 30, 500)
    suggest(page, word, "Lyon")
    assert obstacle("Continue") == f'is covered by "{word}"'


def test_a_suggestion_covers_a_button_that_has_only_a_description(page, obstacle):
    page.node("Button", (30, 500, 510, 560), description="Continue", clickable=True)
    suggest(page, "Paris")
    assert obstacle("Continue") == 'is covered by "Paris"'


def test_a_suggestion_covers_an_icon(page, obstacle):
    page.icon("plus", 150, 530, description="Add")
    suggest(page, "Port Elizabeth, Eastern Cape")
    assert obstacle("Add").startswith('is covered by "Port')


def test_a_suggestion_covers_the_next_field(page, obstacle):
    page.field(500, "Postcode")
    suggest(page, "Paris")
    assert obstacle("Postcode") == 'is covered by "Paris"'


def test_a_picture_that_is_not_in_the_tree_covers_a_button(page, obstacle):
    page.button("Continue", 30, 500)
    page.pen.rectangle((0, 400, 540, 700), "orange")
    page.pen.ellipse((100, 380, 400, 680), "green")
    assert obstacle("Continue") == "is covered by something that is drawn over it"


def test_a_square_button_may_draw_an_icon_in_place_of_its_text(page, obstacle):
    for y in (510, 530, 550):
        page.pen.line((50, y, 100, y), "black", 5)
    page.node("Button", (30, 490, 126, 570), text="Menu", clickable=True)
    assert obstacle("Menu") is None


def test_a_text_that_is_cut_short_is_not_covered(page, obstacle):
    page.paint("Notifications and so...", 30, 510)
    page.node("TextView", (28, 500, 300, 545), text="Notifications and sounds for every chat", clickable=True)
    assert obstacle("Notifications and sounds for every chat") is None


def test_a_node_that_is_not_drawn_is_hidden_with_that_reason(page, grounder):
    page.text("Welcome", 30, 100)
    page.node("Button", (30, 500, 230, 560), text="Retry", clickable=True)
    model = grounder.screen_model(page.screen())
    assert [(c.text, model.obstacle(c).reason) for c in model.hidden] == [("Retry", "is not drawn")]


@pytest.mark.parametrize("on_top", ["nothing", "spinner", "sheet"])
@pytest.mark.parametrize(("background", "ink", "light_left"), [("white", "black", 0.68), ("#181818", "white", 0.5)])
def test_a_scrim_dims_in_both_themes(page, obstacle, background, ink, light_left, on_top):
    page.pen.rectangle(WHOLE, background)
    page.paint("Your basket", 30, 100, ink)
    page.button("Checkout", 30, 200)
    assert obstacle("Checkout") is None
    page.picture.paste(page.picture.point(lambda value: value * light_left))
    if on_top == "spinner":
        page.pen.arc((240, 570, 300, 630), 0, 300, "white", 6)
    elif on_top == "sheet":
        page.pen.rectangle((0, 800, 540, 1200), "white" if background == "white" else "#303030")
        page.paint("Choose a way to pay for this order", 30, 850, ink)
    assert obstacle("Checkout") == "is dimmed behind a pop-up"


@pytest.mark.parametrize("shown", ["both", "tree"])
def test_a_clear_scrim_or_a_sheet_in_the_tree_covers(page, obstacle, shown):
    page.button("Checkout", 30, 200)
    page.button("Apply", 30, 900)
    page.node("View", WHOLE, clickable=True)
    with page.group((0, 800, 540, 1200), clickable=True):
        page.button("Close", 30, 900)
    assert obstacle("Checkout", shown) == "is covered by another view"
    assert obstacle("Apply", shown) == 'is covered by "Close"'
    assert obstacle("Close", shown) is None


def test_a_cards_tap_area_does_not_cover_its_title(page, obstacle):
    page.text("Autumn sale", 30, 220)
    page.node("View", (0, 200, 540, 300), clickable=True)
    assert obstacle("Autumn sale") is None


def test_a_menu_that_is_listed_after_the_page_but_drawn_behind_it_covers_nothing(page, obstacle):
    page.icon("plus", 50, 100, description="New")
    page.text("Welcome", 200, 90)
    with page.group((0, 60, 540, 140), clickable=True):
        page.node("TextView", (100, 80, 400, 120), text="All notes")
    assert obstacle("New") is None
    assert obstacle("New", "tree") == 'is covered by "All notes"'


def test_drawing_order_outranks_the_order_of_listing(page, grounder, obstacle):
    page.node("Button", (30, 500, 230, 560), text="Top", clickable=True, **{"drawing-order": "2"})
    page.node("Button", (30, 500, 230, 560), text="Beneath", clickable=True, **{"drawing-order": "1"})
    assert grounder.screen_model(page.screen("tree")).hit(Point(200, 440)).node.text == "Top"
    assert (obstacle("Top", "tree"), obstacle("Beneath", "tree")) == (None, 'is covered by "Top"')


def test_a_drawer_that_is_listed_before_its_page_takes_the_tap(page, grounder, obstacle):
    with page.group(WHOLE, "DrawerLayout"):
        with page.group((0, 0, 400, 1200)):
            export = page.text("Export", 30, 200, clickable=True)
        with page.group(WHOLE):
            page.text("Compose", 30, 200, clickable=True)
    assert grounder.screen_model(page.screen("tree")).candidate_at(export.center).text == "Export"
    assert obstacle("Compose", "tree") == "is covered by a drawer"


def test_other_windows_cover(page, obstacle):
    page.button("Search", 30, 100)
    page.button("Next", 30, 400)
    page.button("Help", 30, 900)
    page.window((0, 760, 540, 1200), "com.google.android.inputmethod.latin")
    page.window((10, 60, 530, 200), "com.android.systemui")
    page.node("TextView", (20, 70, 520, 190), text="New message", clickable=True)
    reasons = [obstacle(label, "tree") for label in ("Search", "Next", "Help")]
    assert reasons == ['is covered by "New message"', None, "is covered by the keyboard"]


def test_a_place_that_looks_as_recorded_is_trusted_and_one_that_does_not_is_read(page, obstacle):
    page.text("Welcome", 30, 100)
    page.node("Button", (30, 500, 230, 560), text="Continue", clickable=True)
    page.paint("Onward", 60, 520)
    recorded = page.screen()
    page.paint("12:41", 400, 100)
    assert obstacle("Continue") == 'is covered by "Onward"'
    assert obstacle("Continue", recorded=recorded) is None
    suggest(page, "Paris")
    assert obstacle("Continue", recorded=recorded) == 'is covered by "Paris"'


def test_everything_that_looks_at_a_screen_shares_one_model(page, grounder):
    first = grounder.screen_model(page.screen())
    grounder.screen_model(page.screen("tree"))
    assert grounder.screen_model(page.screen()) is first
