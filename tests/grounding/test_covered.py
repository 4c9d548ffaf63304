"""Trees list what cannot be seen or reached."""

import pytest


@pytest.mark.parametrize("shown", ["both", "tree", "pixels"])
@pytest.mark.parametrize("dialog_first", [True, False])
def test_a_dialog_hides_the_page_whichever_root_comes_first(page, finds, refuses, shown, dialog_first):
    page.text("Checkout", 30, 200, clickable=True)
    page.dim((50, 450, 490, 750))
    page.window((50, 450, 490, 750), first=dialog_first)
    finds("OK", page.button("OK", 260, 660), shown)
    refuses("Checkout", shown)


def test_a_scrim_inside_one_window_is_seen_in_the_pixels(page, refuses):
    page.text("Checkout", 30, 200, clickable=True)
    page.dim((0, 700, 540, 1200))
    page.button("Close", 170, 900)
    refuses("Checkout")


def test_a_toast_blocks_nothing(page, finds):
    button = page.button("Checkout", 30, 200)
    page.window((120, 1000, 420, 1080))
    page.text("Saved", 230, 1030)
    finds("Checkout", button)


def test_the_keyboard_hides_what_is_under_it_and_its_keys_are_not_targets(page, finds, refuses):
    above = page.button("Next", 30, 300)
    page.button("Help", 30, 900)
    page.window((0, 760, 540, 1200), "com.google.android.inputmethod.latin")
    page.button("Search", 300, 1100)
    finds("Next", above)
    refuses("Help")
    refuses("Search")


def test_an_open_drawer_hides_the_content(page, finds, refuses):
    with page.group((0, 0, 540, 1200), "DrawerLayout"):
        with page.group((0, 0, 540, 1200)):
            page.text("Compose", 430, 900, clickable=True)
        with page.group((0, 0, 400, 1200)):
            export = page.row("Export", 200)
    finds("Export", export._replace(x2=740), "tree")
    refuses("Compose", "tree")


def test_a_node_that_is_not_drawn_is_not_there(page, refuses):
    page.text("Welcome", 30, 100)
    page.node("Button", (30, 500, 230, 560), text="Retry", clickable=True)
    refuses("Retry")


def test_a_node_drawn_over_by_a_later_page_is_not_there(page, finds, refuses):
    page.button("Delete all", 30, 500)
    finds("Continue", page.button("Continue", 26, 500, width=210))
    refuses("Delete all")


def test_a_black_screenshot_is_no_evidence_against_the_tree(page, finds):
    button = page.button("Transfer", 30, 500)
    page.pen.rectangle((0, 0, 540, 1200), "black")
    finds("Transfer", button)


@pytest.mark.parametrize("shown", ["both", "pixels"])
def test_reading_gives_what_can_be_seen_in_order(grounder, page, shown):
    page.text("Your cart", 30, 200)
    page.dim((50, 450, 490, 750))
    page.window((50, 450, 490, 750))
    page.button("Done", 260, 660)
    page.paint("Order placed", 80, 500)
    assert [line.text for line in grounder.read(page.screen(shown))] == ["Order placed", "Done"]
