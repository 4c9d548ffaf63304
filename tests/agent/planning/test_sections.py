"""Goals in a web app with a bar of tabs: what is asked for is done, and nothing else changes."""

import pytest

from agent import Agent
from agent.exploration.goal import Goal, Words
from agent.exploration.safe_to_tap import is_safe_to_tap
from agent.exploration.views import view_of
from agent.planning.wishes import states_of
from devices.geometry import Box
from devices.screen import Screen
from devices.scrolling import main_list, swipes_in
from devices.virtual.ui.view import Field, View
from grounding.perception.ocr import Ocr
from grounding.perception.screen_model import ScreenModel


class Radio:
    """Three sections in a WebView. `done` lists whatever changed something."""

    def __init__(self, install, virtual):
        self.section, self.done, self.query = "Stations", [], Field("Search")
        self.timer = "Never"
        self.switches = {"News by email": True, "News by text": True}
        self.app = install(lambda app, page: self.layout(page))
        virtual.launch(self.app.package)

    def layout(self, page):
        page.toolbar(self.section)
        names = ("Stations", "Player", "Extras")
        page.tabs([(name, lambda name=name: setattr(self, "section", name)) for name in names], self.section)
        getattr(self, self.section.lower())(page)
        page.root.children = [View("WebView", page.root.box, children=page.root.children)]

    def stations(self, page):
        page.field(self.query, "search")
        page.button("Download", lambda: self.done.append("download"))

    def player(self, page):
        page.text("Harbour Radio")
        page.button(f"Sleep timer {self.timer}", lambda: self.app.ask(self.timers, 170))
        page.button("Clear history", lambda: self.done.append("clear"))
        if self.done:
            page.text("The history is empty")

    def timers(self, card):
        for name in ("Never", "Tonight"):
            card.row(name, on_tap=lambda name=name: self.set_timer(name))

    def set_timer(self, name):
        self.timer, self.app.dialog = name, None
        self.done.append(name)

    def extras(self, page):
        for name, on in self.switches.items():
            page.row(name, on_tap=lambda name=name: self.flip(name), switch=on)

    def flip(self, name):
        self.switches[name] ^= True
        self.done.append(name)


@pytest.fixture
def radio(install, virtual):
    return Radio(install, virtual)


@pytest.fixture
def agent(address):
    with Agent(adb=str(address), step_timeout=1) as agent:
        yield agent


@pytest.mark.parametrize(
    ("task", "done"),
    [
        ("Stop the news by text", ["News by text"]),
        ("Clear my history", ["clear"]),
        ("set the sleep timer to Tonight", ["Tonight"]),
    ],
)
def test_a_request_works_the_one_control_that_says_it(agent, radio, task, done):
    result = agent.run(task)
    assert (result.passed, radio.done) == (True, done), result.reason


@pytest.mark.parametrize("task", ["Stop the news by post", 'show my "Jazz" downloads', "Where can I see the news?"])
def test_a_goal_that_the_app_lacks_fails_and_leaves_nothing_behind(agent, radio, task):
    assert (agent.run(task).passed, radio.done, radio.query.value) == (False, [], "")


def test_a_switch_is_not_taken_for_its_sibling(agent, radio):
    radio.section = "Extras"
    assert (agent.run("turn off news by post").passed, radio.done) == (False, [])


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("I don't want previews any more", ("previews", False)),
        ("stop sending me receipts", ("receipts", False)),
        ("I prefer a window seat", ("a window seat", True)),
        ("不想再接收促销消息了", ("促销消息", False)),
        ("keep previews off", None),
        ("I need the sound settings", None),
        ("Previews", None),
    ],
)
def test_a_wish_has_to_say_which_way(words, state):
    assert next(((goal.words.text, goal.on) for goal in reversed(states_of(words))), None) == state


def node(kind, box, text="", inner="", flags=""):
    bounds = "[{},{}][{},{}]".format(*box)
    return f'<node class="a.{kind}" package="p" text="{text}" bounds="{bounds}" enabled="true" {flags}>{inner}</node>'


def web_page(*views):
    page = node("WebView", (0, 0, 1000, 1000), inner="".join(views))
    return ScreenModel(Screen(None, f"<hierarchy>{page}</hierarchy>".encode()), Ocr())


def row(text, top):
    return node("View", (0, top, 1000, top + 80), text, flags='clickable="true"')


def test_a_sheet_that_only_the_tree_shows_hides_the_page_behind_it():
    page = [row("Units", 600), row("Friends", 700), row("About", 800)]
    view = view_of(web_page(*page, row("Metric", 720), row("Imperial", 820)), web_page(*page))
    assert (view.in_pop_up, [item.label for item in view.items]) == (True, ["Metric", "Imperial"])
    assert not view_of(web_page(*page, row("Licences", 900)), web_page(*page)).in_pop_up


def test_a_switch_with_the_name_of_an_icon_goes_by_its_caption():
    switch = node("CheckBox", (800, 310, 950, 350), "check", flags='checkable="true" checked="true" clickable="true"')
    controls = web_page(node("TextView", (40, 315, 400, 345), "Delays"), switch, row("About", 800)).controls
    assert [(item.label, item.is_on) for item in controls.items if item.role == "toggle"] == [("Delays", True)]


def test_no_scroll_starts_level_with_a_slider():
    thumb, drawn = node("SeekBar", (100, 760, 160, 800)), Box(300, 700, 950, 720)
    screen = web_page(
        node("View", (0, 0, 1000, 1000), inner=row("Bass", 200) + thumb, flags='scrollable="true"')
    ).screen
    swipes = swipes_in(screen, main_list(screen), "up", [drawn])
    assert swipes
    assert not [swipe for swipe in swipes if 690 < swipe.start.y < 810]


@pytest.mark.parametrize("bottom", [106, 160])
def test_the_icon_of_a_row_that_has_scrolled_up_to_the_toolbar_is_left_alone(bottom):
    icon = node("View", (850, 103, 950, bottom), flags='clickable="true"')
    rows = node("View", (0, 103, 1000, 900), inner=icon + row("About", 300), flags='scrollable="true"')
    view, goal = web_page(rows).controls, Goal(Words("receipts"), Words(""))
    assert [item.label for item in view.items if is_safe_to_tap(item, view, None, goal)] == ["About"]
    assert len(view.items) == 2
