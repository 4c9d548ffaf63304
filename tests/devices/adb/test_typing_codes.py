from functools import partial

import pytest

from agent import Agent
from devices.actions import Input
from devices.adb.phone import connect
from devices.errors import TaskFailed
from devices.screen import Screen
from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.phone import VirtualPhone
from devices.virtual.server import serve
from devices.virtual.ui.view import Field, View


class Code(WidgetApp):
    """A row of boxes that each keep `size` characters."""

    package, label = "com.example.code", "Code"
    count, size_of_box, width, id, old = 4, 1, 44, "digit{}", ""
    advances, spreads, password, focused, on_full, dead_box = True, False, False, True, None, None

    def __init__(self, **options):
        vars(self).update(options)
        super().__init__()
        self.submitted = []
        self.boxes = [
            Field("", self.old, self.password, format=partial(self.keep, n), on_change=partial(self.changed, n))
            for n in range(self.count)
        ]
        self.focus = self.boxes[0] if self.focused else None

    @property
    def code(self):
        return "".join(box.value for box in self.boxes)

    def keep(self, number, text):
        if self.spreads:
            for box, character in zip(self.boxes[number:], text, strict=False):
                box.value = character
        return "" if number == self.dead_box else text[: self.size_of_box]

    def changed(self, number):
        if self.advances and self.boxes[number].value:
            self.focus = self.boxes[min(number + 1, self.count - 1)]
        if self.on_full and len(self.code) == self.count:
            self.submitted.append(self.code)
            if self.on_full == "leave":
                self.go(lambda page: page.text("Welcome"))
            else:
                for box in self.boxes:
                    box.value = ""

    def first_page(self, page):
        page.text("Enter the code")
        band = page.band(48)
        for number, box in enumerate(self.boxes):
            left = band.x1 + number * (self.width + 8)
            page.add(
                View("EditText", band._replace(x1=left, x2=left + self.width), id=self.id.format(number), edits=box)
            )


def type_into(app, text, secret=False):
    virtual = VirtualPhone([app])
    virtual.launch(app.package)
    with serve(virtual) as address, connect(address, None) as phone:
        phone.act(Input(text), phone.observe(), secret)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({}, "4829"),
        ({"count": 6, "id": "", "advances": False}, "482-913"),
        ({"id": "digit", "password": True, "focused": False}, "4449"),
        ({"width": 74}, "4829"),
        ({"count": 3}, "482"),
        ({"width": 74, "spreads": True}, "4829"),
        ({"width": 74, "size_of_box": 4}, "4111222233334444"),
    ],
    ids=str,
)
def test_a_row_of_boxes_gets_the_whole_text(options, text):
    app = Code(**options)
    type_into(app, text)
    assert app.code == text.replace("-", "")


@pytest.mark.parametrize(
    "options",
    [{"on_full": "leave", "old": "1"}, {"on_full": "clear"}, {"on_full": "leave", "width": 74, "spreads": True}],
    ids=str,
)
def test_a_screen_that_submits_on_the_last_digit_gets_the_code_once(options):
    app = Code(**options)
    type_into(app, "4829")
    assert app.submitted == ["4829"]


def test_a_task_types_a_code():
    app = Code(on_full="leave")
    virtual = VirtualPhone([app])
    virtual.launch(app.package)
    with serve(virtual) as address, Agent(adb=str(address)) as agent:
        assert agent.run("type 4829").passed
    assert app.submitted == ["4829"]


def test_a_task_types_a_code_though_no_box_has_the_focus():
    app = Code(count=5, focused=False, advances=False)
    virtual = VirtualPhone([app])
    virtual.launch(app.package)
    with serve(virtual) as address, Agent(adb=str(address), step_timeout=1) as agent:
        assert agent.run("type 90715").passed
    assert app.code == "90715"


def test_a_secret_code_is_masked_in_its_boxes(home):
    app = Code(count=6)
    virtual = VirtualPhone([app])
    virtual.launch(app.package)
    with serve(virtual) as address, Agent(adb=str(address)) as agent:
        assert agent.run("type ${password}", params={"password": "482913"}).passed
    assert (app.code, virtual.clipboard) == ("482913", "")
    dumps = [Screen(None, path.read_bytes()) for path in home.rglob("*.xml")]
    shown = {node.text for dump in dumps for node in dump.nodes if node.editable}
    assert shown - {""}
    assert not shown & set("482913")


def test_a_text_that_fits_one_box_stays_in_it():
    app = Code(width=74, size_of_box=4)
    type_into(app, "4111")
    assert [box.value for box in app.boxes] == ["4111", "", "", ""]


@pytest.mark.parametrize(
    ("options", "text", "reason"),
    [
        ({}, "482913", "6 characters, and there are only 4 boxes"),
        ({"count": 3, "width": 74}, "25", "It reads '2'"),
        ({"dead_box": 3}, "4829", "did not reach"),
        ({"count": 2, "width": 150, "size_of_box": 3}, "Annabel", "It reads 'Ann'"),
    ],
    ids=str,
)
def test_a_text_that_is_only_partly_entered_fails(options, text, reason):
    app = Code(**options)
    with pytest.raises(TaskFailed, match=reason):
        type_into(app, text)
    assert not app.boxes[-1].value


def test_a_field_that_formats_passes_only_with_the_same_value():
    app = Code(count=1, width=200)
    app.boxes[0].format = lambda text: text and f"${int(text.replace('.', '')) / 100:.2f}"
    type_into(app, "12.50")
    assert app.code == "$12.50"
    with pytest.raises(TaskFailed, match=r"It reads '\$0.25'"):
        type_into(app, "25")


@pytest.mark.parametrize("secret", [False, True])
def test_a_changed_text_is_not_typed_twice_and_a_secret_stays_off_the_clipboard(secret):
    app = Code(count=1, width=200)
    app.boxes[0].format = lambda text: text.replace("!", "")
    with pytest.raises(TaskFailed, match="did not reach"):
        type_into(app, "hunter2!", secret)
    assert (app.code, app.phone.clipboard) == ("hunter2", "" if secret else "hunter2!")
