"""The steps that a tester can spell out."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from devices.actions import Action, Direction

Purpose = Literal["create", "send", "sign in", "sign up", "search", "fill"]


@dataclass(frozen=True)
class Go:
    """Open an app, or go to a place in one. Only the phone can tell which is meant."""

    name: str
    is_app: bool = False  # "the Settings app", "launch Settings"
    inward: bool = False  # "go to" suggests a place more than "open" does
    may_switch_on: bool = False  # 打开 is both "open" and "turn on"


@dataclass(frozen=True)
class Within:
    """The app or section that the next steps happen in."""

    name: str
    otherwise: Instruction | None = None  # what the task means, if the name turns out to be neither


@dataclass(frozen=True)
class Tap:
    target: str
    long: bool = False
    selects: bool = False  # "select" must leave a checkbox ticked, where "tap" flips it
    # What to open in order to find it, such as "the tabs". Empty if the task says only to find it.
    hidden_in: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Named:
    """Words with no known verb. They can be followed only where a control says exactly that."""

    label: str


@dataclass(frozen=True)
class Find:
    """A goal: a screen or a fact to find, with no steps given for getting there."""

    what: str
    reason: str = ""  # what else the task says about it
    reads: bool = False  # it asks about a value, so a row that shows the value is enough
    holding: str = ""  # what that screen or row has to show, as "Cocoa" in "the cart with Cocoa in it"


@dataclass(frozen=True)
class Fill:
    """Find a form, give it values and send it. Only the form can tell a field's name from its value."""

    words: str = field(compare=False)
    purpose: Purpose
    thing: str  # what the form is for, such as "contact"
    parts: tuple[str, ...]  # such as "named Ann" and "phone 555 0100"
    steps: tuple[Instruction, ...] = ()  # values that were spelt out as steps
    submits: bool = True
    otherwise: Instruction | None = None  # what the words mean where no such form is showing
    unclear: str = ""  # words after it that may be more of its text, or a ban on sending it


@dataclass(frozen=True)
class ActOn:
    """Find a row, and do something to it, such as "delete" or "add to cart"."""

    words: str = field(compare=False)
    action: str
    row: str
    form: Fill | None = None  # what the action then asks for, as a reply does its text
    only_taps: bool = False  # `action` is the name of one of the row's controls


@dataclass(frozen=True)
class Type:
    text: str
    field: str | None = None


@dataclass(frozen=True)
class Copy:
    """Read a text that the screen shows, for a later `Paste`."""

    source: str


@dataclass(frozen=True)
class Paste:
    field: str | None = None


@dataclass(frozen=True)
class Search:
    query: str


@dataclass(frozen=True)
class Switch:
    target: str
    on: bool
    otherwise: str | None = None  # what to tap when the target has no switch: 关闭 is also "close"
    may_mean_see: bool = False  # "check" is both "tick" and "look at"
    ticks: bool = field(default=False, compare=False)  # "tick" speaks of a box on this page, not of a setting


@dataclass(frozen=True)
class Choose:
    """Give a field, a menu or a setting a value. With no target, its choices are already showing."""

    target: str | None
    value: str


@dataclass(frozen=True)
class Select:
    """Take an option from a list, which may be open already. `menu` names it, unless it is just "the list"."""

    option: str
    menu: str | None = None


@dataclass(frozen=True)
class PickDate:
    day: date
    target: str | None = None


@dataclass(frozen=True)
class Scroll:
    finger: Direction
    to_end: bool = False
    within: str | None = None  # the list, where it is not the page itself


@dataclass(frozen=True)
class SwipeOn:
    """Swipe an element, such as a row that has actions behind it."""

    target: str
    finger: Direction


@dataclass(frozen=True)
class Drag:
    target: str
    onto: str


@dataclass(frozen=True)
class ScrollTo:
    target: str


@dataclass(frozen=True)
class Expect:
    text: str
    present: bool = True


@dataclass(frozen=True)
class ExpectSwitch:
    target: str
    on: bool


@dataclass(frozen=True)
class Do:
    action: Action
    must_change: bool = False  # a raw action is its own goal; "go back" has to go somewhere


@dataclass(frozen=True)
class Avoid:
    """Something not to do. It takes no step, unless the words are a button's label, as "Don't allow" is."""

    words: str


Instruction = (
    Go | Within | Tap | Named | Find | Type | Search | Switch | Choose | Select | PickDate | Scroll
    | SwipeOn | Drag | ScrollTo | Expect | ExpectSwitch | Do | Avoid | Fill | ActOn | Copy | Paste
)  # fmt: skip


@dataclass(frozen=True)
class Clause:
    words: str
    instruction: Instruction
