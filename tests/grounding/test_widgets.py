"""Widgets and their states, read from pixels that the model's painter did not draw."""

import pytest

from devices.geometry import Box, PixelBox, Point, Size
from grounding.perception.answer import Match
from grounding.perception.switches import has_toggle, toggle_of
from grounding.perception.toggle_labels import labels_of
from grounding.perception.widgets import may_be_on_a_toggle, read_widgets, reading

SIZE = Size(540, 1200)


def switch(page, label, y, on):
    if label:
        page.text(label, 30, y + 8)
    page.pen.rounded_rectangle((430, y, 502, y + 42), 21, "#2f7cf6" if on else "#c8c8cc")
    left = 463 if on else 433
    page.pen.ellipse((left, y + 3, left + 36, y + 39), "white")
    return SIZE.box(PixelBox(430, y, 502, y + 42))


def checkbox(page, label, y, on):
    page.text(label, 80, y + 3)
    page.pen.rounded_rectangle((30, y, 58, y + 28), 4, "#0a7d55" if on else None, "#0a7d55" if on else "#555", 2)
    if on:
        page.pen.line([(36, y + 14), (42, y + 21), (53, y + 8)], "white", 3)


def radio(page, label, y, on):
    page.text(label, 80, y + 3)
    page.pen.ellipse((30, y, 58, y + 28), None, "#6a3fc0" if on else "#555", 3)
    if on:
        page.pen.ellipse((37, y + 7, 51, y + 21), "#6a3fc0")


@pytest.mark.parametrize("draw", [switch, checkbox, radio])
def test_a_toggle_is_read_with_its_role_state_and_label(grounder, page, draw):
    draw(page, "Sound", 300, True)
    draw(page, "Vibrate", 380, False)
    model = grounder.screen_model(page.screen())
    read = [(each.role, each.on, model.labels_of(each)[0].text) for each in model.unmarked_toggles]
    assert read == [(draw.__name__, True, "Sound"), (draw.__name__, False, "Vibrate")]


@pytest.mark.parametrize("draw", [switch, checkbox, radio])
@pytest.mark.parametrize("y", [80, 600, 1080])
def test_the_quick_look_near_a_tap_agrees_with_the_whole_reading(page, draw, y):
    draw(page, "Sound", y, True)
    screen = page.screen()
    (box,) = [widget.box for widget in read_widgets(screen) if widget.is_toggle]
    assert may_be_on_a_toggle(screen, box.center)
    assert may_be_on_a_toggle(screen, Point(box.x2 + box.width / 4, box.y2 + box.height / 4))
    assert not may_be_on_a_toggle(screen, Point(500, box.center.y))


@pytest.mark.parametrize(("has_empty_ring", "state"), [(True, True), (False, None)])
def test_a_round_tick_may_be_a_badge_unless_an_empty_ring_is_in_line_with_it(grounder, page, has_empty_ring, state):
    page.text("Sound", 80, 303)
    page.pen.ellipse((30, 300, 60, 330), "#0a9d55")
    page.pen.line([(37, 315), (43, 321), (53, 309)], "white", 3)
    if has_empty_ring:
        radio(page, "Vibrate", 380, False)
    assert grounder.screen_model(page.screen()).widgets[0].on is state


def test_what_the_tree_marks_is_left_to_the_tree(grounder, page):
    switch(page, "Sound", 300, True)
    page.node("Switch", (420, 290, 510, 350), checkable=True)
    model = grounder.screen_model(page.screen())
    assert [widget.role for widget in model.widgets] == ["switch"]
    assert model.unmarked_toggles == []


def test_a_marked_checkbox_with_no_row_belongs_to_the_text_beside_it(grounder, page):
    for label, y, on in (("Sound", 300, True), ("Vibrate", 380, False)):
        checkbox(page, label, y, on)
        page.node("CheckBox", (30, y, 58, y + 28), checkable=True, checked=str(on).lower())
    page.text("Ringtone", 80, 460)
    model = grounder.screen_model(page.screen())
    texts = [Match(c.point, c.box, c.text, 1, "tree", node=c.node) for c in model.in_tree if c.text]
    toggles = [toggle_of(model, text) for text in texts]
    assert [toggle and (toggle.on, toggle.match.node.kind) for toggle in toggles] == [
        (True, "CheckBox"),
        (False, "CheckBox"),
        None,
    ]


def test_a_label_that_the_tree_lacks_is_read_and_the_text_of_the_whole_page_is_none(grounder, page):
    page.node("TextView", (0, 100, 540, 1100), text="Alerts Sound Vibrate")
    page.text("Alerts", 30, 200)
    switch(page, "", 300, True)
    page.paint("Sound", 30, 308)
    model = grounder.screen_model(page.screen())
    assert [[label.text for label in model.labels_of(toggle)] for toggle in model.unmarked_toggles] == [["Sound"]]


def test_a_doubtful_state_is_no_state(grounder, page, monkeypatch):
    monkeypatch.setattr(reading, "SURE", 1.1)
    switch(page, "Sound", 300, True)
    screen = page.screen()
    model, label = grounder.screen_model(screen), grounder.locate(screen, "Sound").match
    assert has_toggle(model, label)
    assert toggle_of(model, label) is None


def test_a_tap_on_a_drawn_switch_is_named_by_its_label(grounder, page):
    switch(page, "Sound", 300, True)
    box = switch(page, "Vibrate", 380, True)
    page.node("View", SIZE.pixel_box(box), clickable=True)
    assert "Vibrate" in grounder.describe(page.screen(), box.center).label


def test_a_magnifier_is_no_radio_button(grounder, page):
    for y in (300, 380):
        page.pen.ellipse((30, y, 56, y + 26), None, "#333", 2)
        page.pen.line([(52, y + 22), (60, y + 30)], "#333", 2)
        page.text("Sound", 80, y + 3)
    assert grounder.screen_model(page.screen()).unmarked_toggles == []


def test_a_switch_behind_a_scrim_has_no_state(page):
    switch(page, "Sound", 300, True)
    page.picture.paste(page.picture.point(lambda level: level * 0.45))
    assert [(each.role, each.looks_dimmed, each.on) for each in read_widgets(page.screen())] == [("switch", True, None)]


def test_a_screen_without_a_picture_has_no_widgets(page):
    switch(page, "Sound", 300, True)
    screen = page.screen()
    assert read_widgets(type(screen)(None, screen.xml, screen.size)) == []


def test_toggles_on_one_line_each_take_the_text_after_them():
    toggles = [Box(50, 300, 100, 325), Box(500, 300, 550, 325)]
    texts = [Box(120, 303, 400, 322), Box(570, 303, 800, 322)]
    assert [labels_of(toggle, toggles, texts, SIZE) for toggle in toggles] == [[text] for text in texts]


def test_a_title_comes_before_its_summary_and_the_next_row_is_left_out():
    toggle, title, summary = Box(800, 310, 930, 340), Box(50, 303, 400, 323), Box(50, 327, 600, 347)
    assert labels_of(toggle, [toggle], [Box(50, 380, 400, 400), summary, title], SIZE) == [title, summary]
