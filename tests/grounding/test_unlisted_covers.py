"""Covers and scrims that the tree leaves out, and things that only look like covers."""

import io

import pytest
from PIL import Image

from devices.screen import Screen
from grounding.perception.answer import Match

WHOLE = (0, 0, 540, 1200)
DIMMED = "is dimmed behind a pop-up"


@pytest.fixture
def obstacle(grounder, page):
    """The reason why a node cannot take a tap, on a JPEG such as a phone sends."""

    def of(label, recorded=None):
        model = grounder.screen_model(as_jpeg(page.screen()))
        node = next(node for node in model.screen.nodes if node.label == label)
        match = Match(node.box.center, node.box, label, 1, "tree", node=node)
        found = model.obstacle(match, recorded and as_jpeg(recorded))
        return found and found.reason

    return of


def as_jpeg(screen):
    jpeg = io.BytesIO()
    Image.open(io.BytesIO(screen.image)).save(jpeg, "JPEG", quality=80)
    return Screen(jpeg.getvalue(), screen.xml, screen.size)


def cover(page, words, x=60):
    page.pen.rectangle((20, 480, 520, 580), "#f4f4f4")
    page.paint(words, x, 520)


def darken(page, light_left):
    page.picture.paste(page.picture.point(lambda value: value * light_left))


def basket(page, paper, ink):
    page.pen.rectangle(WHOLE, paper)
    page.paint("Your basket", 30, 100, ink)
    page.button("Checkout", 30, 200)


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("Play", "Play next in queue"),
        ("Send", "Sendai, Japan"),
        ("OK", "Oslo"),
        ("5", "Madrid, Spain"),
        ("Отмена", "Berlin"),
        ("확인", "Porto, Portugal"),
    ],
)
def test_words_that_no_node_has_cover_any_label(page, obstacle, label, words):
    page.node("Button", (30, 500, 510, 560), text=label, clickable=True)
    cover(page, words)
    assert obstacle(label) == f'is covered by "{words}"'


def test_a_suggestion_that_holds_a_fields_hint_covers_it(page, obstacle):
    page.field(500, "City")
    cover(page, "Mexico City, Mexico")
    assert obstacle("City") == 'is covered by "Mexico City, Mexico"'


@pytest.mark.parametrize("kind", ["EditText", "TextView"])
def test_a_floating_label_does_not_cover_its_field(page, obstacle, kind):
    page.paint("Quantity", 46, 494)
    page.paint("30", 46, 535)
    page.node(kind, (30, 486, 510, 580), text="30", clickable=True)
    assert obstacle("30") is None


def test_cyrillic_that_looks_like_latin_is_no_cover(page, obstacle):
    page.paint("CTAPT", 60, 520)
    page.node("Button", (30, 500, 230, 560), text="Старт", clickable=True)
    assert obstacle("Старт") is None


def test_a_word_inside_an_icons_box_covers_it(page, obstacle):
    page.node("ImageButton", (40, 480, 150, 580), description="Share", clickable=True)
    cover(page, "Rome", x=64)
    assert obstacle("Share") == 'is covered by "Rome"'


def test_words_in_a_tile_cover_it_only_if_the_recording_had_none(page, obstacle):
    page.text("Welcome", 30, 100)
    page.pen.ellipse((250, 510, 290, 550), "black")
    page.node("View", (30, 490, 510, 570), description="Record", clickable=True)
    recorded = page.screen()
    cover(page, "Recent searches")
    assert obstacle("Record") is None
    assert obstacle("Record", recorded) == 'is covered by "Recent searches"'


@pytest.mark.parametrize(
    ("paper", "ink", "card", "light_left"), [("white", "black", "#f4f4f4", 0.8), ("#141518", "#eee", "#303030", 0.68)]
)
def test_a_faint_scrim_is_told_from_a_card_on_a_lit_page(page, obstacle, paper, ink, card, light_left):
    def draw_sheet():
        page.pen.rectangle((0, 800, 540, 1200), card)
        page.paint("Sort by name", 30, 850, ink)

    basket(page, paper, ink)
    draw_sheet()
    assert obstacle("Checkout") is None
    darken(page, light_left)
    draw_sheet()
    assert obstacle("Checkout") == DIMMED


def test_a_scrim_with_no_panel_dims_although_the_status_bar_stays_lit(page, obstacle):
    basket(page, "white", "black")
    darken(page, 0.45)
    page.pen.rectangle((0, 0, 540, 66), "white")
    assert obstacle("Checkout") == DIMMED


@pytest.mark.parametrize(("paper", "ink", "light_left"), [("white", "black", 0.8), ("#141518", "#eee", 0.68)])
def test_a_faint_scrim_with_no_panel_shows_against_the_recording(page, obstacle, paper, ink, light_left):
    basket(page, paper, ink)
    recorded = page.screen()
    page.pen.rounded_rectangle((30, 200, 230, 260), 8, "#0b3070")
    page.paint("Checkout", 130, 230, "white", "mm")
    assert obstacle("Checkout", recorded) is None  # a darker button is no scrim
    page.picture.paste(Image.open(io.BytesIO(recorded.image)))
    darken(page, light_left)
    assert obstacle("Checkout", recorded) == DIMMED


def test_a_listed_cover_of_the_same_size_is_named(page, refuses):
    page.button("Save", 30, 500)
    page.button("Offline", 30, 500)
    assert refuses("Save").obstacle.reason == 'is covered by "Offline"'


def test_a_sheet_that_is_listed_before_its_scrim_and_page_takes_taps(page, obstacle):
    page.paint("Basket", 30, 100)
    page.dim((0, 800, 540, 1200))
    with page.group((0, 800, 540, 1200), clickable=True):
        page.button("Apply", 30, 900)
    page.node("View", WHOLE, clickable=True)
    page.node("TextView", (28, 96, 120, 126), text="Basket")
    assert (obstacle("Apply"), obstacle("Basket")) == (None, DIMMED)


def test_a_snackbar_window_leaves_the_page_usable(page, finds):
    button = page.button("Compose", 30, 200)
    page.window((20, 1060, 520, 1150))
    page.text("Note archived", 40, 1090)
    undo = page.text("Undo", 420, 1090, clickable=True)
    finds("Compose", button)
    finds("Undo", undo)


def test_a_blank_window_over_the_whole_screen_is_not_the_app(page, finds):
    button = page.button("Compose", 30, 200)
    page.window(WHOLE, "com.maker.nightlight", first=True)
    page.node("View", WHOLE)
    finds("Compose", button)
    assert page.screen().package == "com.example"


def test_a_row_is_tapped_beside_a_window_that_floats_over_half_of_it(page, finds):
    row = page.row("Dakar", 1000)
    page.window((10, 980, 300, 1110), "com.android.systemui")
    page.pen.rectangle((10, 980, 300, 1110), "#ddd")
    page.paint("Copied text", 30, 1030)
    preview = page.node("TextView", (10, 980, 300, 1110), text="Copied text", clickable=True)
    assert not preview.contains(finds("Dakar", row).point)


def test_a_disabled_twin_makes_a_label_ambiguous(page, refuses):
    page.text("Book", 400, 200, clickable=True, enabled="false")
    page.text("Book", 400, 300, clickable=True)
    refuses("Book", why="ambiguous")


@pytest.mark.parametrize("joint", [". ", " · ", " - ", " | ", " "])
@pytest.mark.parametrize("attribute", ["description", "text"])
def test_a_button_in_a_one_node_card_is_placed_whatever_joins_its_label(page, finds, joint, attribute):
    page.paint("Free bagel", 50, 220)
    button = page.paint("Redeem", 380, 380)
    page.node("View", (30, 200, 510, 430), clickable=True, **{attribute: f"Free bagel{joint}Redeem"})
    finds("Redeem", button)


def test_the_wrapped_end_of_a_text_is_no_button(page, refuses):
    page.paint("Remove all saved", 50, 220)
    page.paint("Messages", 50, 250)
    page.node("View", (30, 200, 510, 330), clickable=True, text="Remove all saved Messages")
    refuses("Messages")
