"""Tasks that name only their goal, judged by the phone's state."""

import json

import pytest

from agent import Agent
from agent.language.instructions import Choose, ExpectSwitch, Find, Go, Named, Switch, Tap, Within
from agent.language.task import read_task
from devices.geometry import Box
from devices.virtual.ui.view import Field, Scroller, View
from tasks.memory.maps import Maps
from tasks.memory.routes import Routes
from tasks.parameters import Parameters


class Diary:
    """An app with a menu, nested settings, a choice in a dialog, and controls that must be left alone."""

    def __init__(self, install, virtual):
        self.virtual, self.done, self.theme, self.shown = virtual, [], "Light", ""
        self.app = install(lambda app, page: self.home(app, page))
        virtual.launch(self.app.package)

    def act(self, name):
        return lambda: self.done.append(name)

    def title(self, page, title):
        self.shown = title
        page.toolbar(title, self.app.up)

    def note(self, title, *lines):
        def layout(page):
            self.title(page, title)
            for line in lines:
                page.text(line)

        return self.app.to(layout)

    def home(self, app, page):
        self.shown = "Diary"
        page.toolbar("Diary", tools=[("more", "More options", lambda: app.ask(self.menu, 190))])
        page.row("Monday", "Rain all day", self.note("Monday", "Rain all day"), button=("Like", self.act("like")))
        page.button("Shuffle entries", self.act("shuffle"))

    def menu(self, card):
        card.row("Delete all entries", on_tap=self.act("delete"))
        card.row("Help centre", on_tap=lambda: self.virtual.launch("com.example.shop"))
        card.row("Settings", on_tap=self.app.to(self.settings))

    def settings(self, page):
        self.title(page, "Settings")
        page.row("Reminders", on_tap=self.act("reminders"), switch=False)
        page.row("Theme", self.theme, lambda: self.app.ask(self.themes, 170))
        page.row("Backup history", on_tap=lambda: None)
        page.row("Sign out", on_tap=self.act("sign out"))
        page.row("About", on_tap=self.app.to(self.about))

    def themes(self, card):
        card.text("Theme", "alertTitle", 20)
        for name in ("Light", "Dark"):
            box = Box(*card.band(48))
            card.add(View("RadioButton", box, name, checked=self.theme == name, on_tap=lambda n=name: self.pick(n)))

    def pick(self, theme):
        self.theme, self.app.dialog = theme, None

    def about(self, page):
        self.title(page, "About")
        page.text("Version 4.2.1")
        page.row("Open source licenses", on_tap=self.note("Open source licenses", "Apache 2.0"))


@pytest.fixture
def diary(install, virtual):
    return Diary(install, virtual)


def passes(agent, task, **options):
    result = agent.run(task, **options)
    assert result.passed, result.reason
    return result


def tapped(result):
    return [step.description for step in result.steps if (step.action or "").startswith("CLICK")]


READINGS = {
    "show the licences": [Find("the licences")],
    "Which version is this?": [Find("Which version is this", reads=True)],
    "Check whether sync is manual": [Find("sync", reads=True, holding="manual")],
    "Open the calendar for choosing a day": [Find("the calendar for choosing a day")],
    "I need a receipt, take me to my orders": [Find("my orders", "a receipt")],
    "In Shop, show my cart": [Within("Shop"), Find("my cart")],
    "Can you turn on dark theme?": [Switch("dark theme", True)],
    "我想换头像，帮我打开个人资料的页面": [Find("个人资料的页面", "换头像")],
    "show my cart and pay": [Find("my cart"), Named("pay")],
    "open Shop and tap Show all": [Go("Shop"), Tap("Show all")],
    "I want to delete my account": [Named("I want to delete my account")],
    "Check whether NFC is on": [ExpectSwitch("NFC", True)],
    "I want NFC on, turn on bluetooth": [Switch("NFC", True), Switch("bluetooth", True)],
    "Where can I see my orders?": [Find("my orders")],
    "打开通知页面": [Go("通知页面")],
    "turn the bass down to 20": [Choose("the bass", "20")],
    "Book a table": [Named("Book a table")],
}


@pytest.mark.parametrize("task", READINGS)
def test_goals_are_told_from_steps(task):
    assert [clause.instruction for clause in read_task(task, Parameters())] == READINGS[task]


@pytest.mark.parametrize(("task", "build"), [("turn on dark theme", 1), ("打开深色主题", 2)])
def test_a_switch_is_found_from_the_launcher_and_nothing_else_changes(agent, virtual, task, build):
    virtual.apps["com.android.settings"].build = build
    before = dict(virtual.settings)
    assert '" is on in "Display"' in passes(agent, task).reason
    changed = {name: value for name, value in virtual.settings.items() if before.get(name) != value}
    assert changed.pop("secure ui_night_mode") == "2"
    assert not [name for name in changed if name.startswith("secure") and "input_method" not in name]


def test_a_switch_that_is_as_asked_is_left_alone(agent, virtual):
    virtual.settings["global bluetooth_on"] = "1"
    assert tapped(passes(agent, "turn on bluetooth")) == ["Connected devices"]
    assert virtual.settings["global bluetooth_on"] == "1"


def test_a_switch_that_only_sounds_alike_is_left_alone(address, virtual):
    with Agent(adb=str(address), max_steps=8) as agent:
        result = agent.run("turn on battery")
    assert not result.passed
    assert '"Battery"' in result.reason
    assert "--max-steps" in result.reason
    assert virtual.settings.get("global low_power") != "1"


def test_a_place_is_not_taken_for_the_app_that_holds_it(agent):
    assert 'the screen "Display"' in passes(agent, "open display settings").reason


def test_a_question_is_answered_with_what_the_screen_says(agent, diary):
    assert '"Version 4.2.1"' in passes(agent, "Which version is this?").reason
    assert (diary.shown, diary.done) == ("About", [])


def test_a_question_gets_todays_answer_the_second_time(agent, virtual):
    for value, answer in (("0", "off"), ("1", "on")):
        virtual.settings["global airplane_mode_on"] = value
        virtual.home()
        assert f'"Airplane mode: {answer}"' in passes(agent, "Is airplane mode on?").reason


def test_a_button_that_shares_one_word_with_the_goal_is_left_alone(agent, diary):
    assert not agent.run("show the archived entries").passed
    assert diary.done == []


def test_an_option_is_picked_and_read_back(agent, diary):
    assert "Theme: Dark" in passes(agent, "turn on dark theme").reason
    assert (diary.theme, diary.done) == ("Dark", [])


def test_a_goal_behind_a_dead_row_fails_having_changed_nothing(agent, diary, virtual):
    result = agent.run("show the backup history")
    assert result.status == "failed"
    assert all(f'"{name}"' in result.reason for name in ("Settings", "About", "Monday", "Theme"))
    assert "Help centre" in tapped(result)
    assert (diary.done, diary.theme, virtual.front) == ([], "Light", diary.app)


def test_a_shop_is_explored_without_filling_its_cart(agent, virtual, shop):
    virtual.launch(shop.package)
    assert "$39.00" in passes(agent, "What is the price of the steel kettle?").reason
    assert shop.cart == []


def test_a_step_among_others_fails_where_it_is(address, diary):
    with Agent(adb=str(address), step_timeout=0.2) as agent:
        result = agent.run("tap Monday and turn on Reminders")
    assert (result.status, tapped(result), diary.shown) == ("failed", ["Monday"], "Monday")


def test_the_map_of_one_run_leads_the_next_straight_there(address, tmp_path, install, virtual):
    def home(app, page):
        page.toolbar("Rooms")
        for room in ("Hall", "Kitchen", "Attic"):
            page.row(room, on_tap=app.to(lambda page, room=room: inside(app, page, room)))

    def inside(app, page, room):
        page.toolbar(room, app.up)
        if room == "Attic":
            page.row("Zither", on_tap=app.to(lambda page: page.toolbar("Zither", app.up)))

    app = install(home)
    virtual.launch(app.package)
    with Agent(adb=str(address), home=tmp_path) as agent:
        passes(agent, "tap Attic, go back, tap Hall and go back")
        assert Maps(tmp_path).summary() == {app.package: (3, 2)}
        assert len(Routes(tmp_path).all()) == 1
        assert tapped(passes(agent, "show the zither")) == ["Attic", "Zither"]


def test_a_map_holds_no_secret_and_none_is_kept_without_memory(address, tmp_path, install, virtual):
    code = Field("Code")

    def lock(app, page):
        page.field(code, "code")
        page.row("Go on", on_tap=app.to(lambda page: page.toolbar(f"Hello {code.value}")))

    app, task = install(lock), "type ${word} into Code and tap Go on"
    for memory in (False, True):
        app.restart()
        virtual.launch(app.package)
        with Agent(adb=str(address), home=tmp_path, memory=memory) as agent:
            passes(agent, task, secrets={"word": "Swordfish"})
        assert (tmp_path / "memory" / "maps").exists() == memory
    kept = (tmp_path / "memory" / "maps" / f"{app.package}.json").read_text("utf-8")
    assert json.loads(kept)["transitions"]
    assert "swordfish" not in kept.lower()


def test_a_goal_is_saved_as_a_flow_without_its_wrong_turns(agent, virtual, flow):
    explored = agent.run("turn on themed icons", save=flow)
    virtual.settings["secure themed_icons"] = "0"
    replayed = agent.replay(flow)
    assert (explored.passed, replayed.passed, virtual.settings["secure themed_icons"]) == (True, True, "1")
    assert tapped(replayed)[0] == "Wallpaper" != tapped(explored)[0]


@pytest.fixture
def alerts(install, virtual):
    """A page of switches that is longer than the screen. Lists what was tapped."""
    taps, scroller, is_on = [], Scroller(), {}

    def flip(name):
        taps.append(name)
        is_on[name] = not is_on.get(name)

    def layout(app, page):
        page.toolbar("Alerts")
        page.scrolling(scroller)
        page.row("Storm history", on_tap=lambda: taps.append("Storm history"))
        for name in ("Rain", "Frost", *(f"Region {letter}" for letter in "BCDEFGHJKLMN"), "Storm sirens"):
            page.row(name, on_tap=lambda name=name: flip(name), switch=bool(is_on.get(name)))

    virtual.launch(install(layout).package)
    return taps


def test_a_switch_below_the_fold_is_set_without_a_look_around(agent, alerts):
    passes(agent, "turn on Storm sirens")
    assert alerts == ["Storm sirens"]


@pytest.mark.parametrize("task", ["turn on Pollen", "set Units to Metric"])
def test_a_setting_that_a_page_of_switches_lacks_is_refused_without_a_tap(address, alerts, task):
    with Agent(adb=str(address), step_timeout=0.2) as agent:
        assert not agent.run(task).passed
    assert alerts == []


def test_a_box_to_tick_is_not_explored_for(address, diary):
    with Agent(adb=str(address), step_timeout=0.2) as agent:
        result = agent.run("tick Reminders")
    assert (result.status, tapped(result)) == ("failed", [])


def test_a_label_that_offers_two_things_opens_a_page(agent, virtual, install):
    def form(page):
        page.toolbar("Create an account", app.up)
        page.field(Field("Email"), "email")

    def home(app, page):
        page.toolbar("Garden")
        page.row("Log in | Join the club", on_tap=app.to(form))

    app = install(home)
    virtual.launch(app.package)
    assert tapped(passes(agent, "show the registration form")) == ["Log in | Join the club"]


def test_a_drawer_lists_pages_but_its_sensitive_rows_are_left_alone(agent, virtual, install):
    done = []

    def home(app, page):
        page.toolbar("Garden")
        export = app.to(lambda page: (page.toolbar("Export", app.up), page.text("Spreadsheet")))
        rows = {"Sign out": lambda: done.append("sign out"), "Sync": lambda: done.append("sync"), "Export": export}
        for label, on_tap in rows.items():
            page.add(View("NavigationMenuItemView", Box(*page.band(48)), label, on_tap=on_tap))

    virtual.launch(install(home).package)
    assert set(tapped(passes(agent, "show the spreadsheet options"))) == {"Export"}
    assert done == []
