"""A screen's controls, each with its parts, and the titles and selected tabs that name the screen."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from devices.geometry import SCALE, WHOLE_SCREEN, Box
from devices.hierarchy import Node
from devices.normalise import normalise
from devices.screen import Screen
from grounding.perception.answer import Match
from grounding.perception.candidates import Candidate
from grounding.perception.layers import Layers
from grounding.perception.nodes import control_of, is_disabled, is_on_a_web_page, without_state
from grounding.perception.toggle_labels import is_row_of
from grounding.perception.widgets import Widget

Behaviour = Literal["link", "chooser", "toggle", "field", "text"]  # what a tap on a control does
LONGEST_NAME = 60
_TITLE_BAND = 110  # below the top of a window
_BOTTOM_EDGE = 880  # a bar of tabs reaches below this, also above the system's three buttons
_BAR_MARGIN = 200  # the most that it leaves free at a side
_LIGATURE = re.compile("[a-z]+(?:_[a-z]+)+")  # an icon font's name for a picture
_NARROWEST_LETTER = 8
_DRAWERS = re.compile(r"Navigation(?:Menu|View)|design_navigation_view|design_menu_item|nav_?view|drawer_(?:list|item)")


@dataclass(eq=False)
class Control:
    """A control with all its parts, or a text that is part of none."""

    role: Behaviour
    parts: list[Candidate]
    control: Node | None
    row: str = ""  # the text of its row, if every row has a control like it
    icon: str = ""  # what its icon shows, if it has no words
    key: str = ""  # unique on its screen, and the same on every visit

    @cached_property
    def texts(self) -> list[str]:
        """Its name, then its value or summary. What the user typed into a field is left out."""
        typed = [p.text for p in self.parts if p.kind == "field" and p.node and p.node.hint not in ("", p.text)]
        said = [*(p.text for p in self.parts), *(name for p in self.parts for name in p.names)]
        icons = [text for part in self.parts for text in part.labels if _is_an_icons_name(text, part)]
        return list(dict.fromkeys(text for text in said if text and text not in typed + icons))

    @property
    def identifier(self) -> str:
        return " ".join(dict.fromkeys(word for part in self.parts for word in part.identifier.split()))

    @property
    def label(self) -> str:
        return self.texts[0] if self.texts else self.icon or self.identifier or "a control with no name"

    @property
    def stable_name(self) -> str:
        """Its name without what changes from visit to visit: counts, times, values."""
        if self.role in ("field", "chooser") or not self.texts:
            return normalise(self.identifier)
        label = without_state(self.label) if self.role == "toggle" else self.label
        return re.sub(r"\d+", "#", normalise(label))[:LONGEST_NAME]

    @property
    def wording(self) -> list[str]:
        return [text for text in (*self.texts, self.parts[0].caption, self.row, self.icon, self.identifier) if text]

    @property
    def shows_a_number(self) -> bool:
        """Whether its label has a digit, and so is probably a value, such as a date, rather than a name."""
        return bool(self.texts) and bool(re.search(r"\d", self.label))

    @property
    def is_button(self) -> bool:
        """Whether it is a button with words on it, which acts, unlike a row, tab or link, which navigates."""
        worded = self.role != "toggle" and any(part.text for part in self.parts)
        return worded and bool(self.nodes) and self.nodes[0].kind.endswith("Button")

    @property
    def takes_taps(self) -> bool:
        return self.role != "text" and not any(map(is_disabled, self.nodes))

    @property
    def box(self) -> Box:
        return self.parts[0].place

    @property
    def widget(self) -> Widget | None:
        """Its toggle, if only the pixels show that it has one."""
        return next((part.widget for part in self.parts if part.widget and part.widget.is_toggle), None)

    @property
    def is_on(self) -> bool | None:
        """None for a toggle whose picture leaves its state in doubt."""
        return self.widget.on if self.widget else any(node.checked or node.selected for node in self.nodes)

    @property
    def nodes(self) -> list[Node]:
        return [node for node in (self.control, *(part.node for part in self.parts)) if node]

    @cached_property
    def ancestry(self) -> str:
        """The classes and ids of its views and of those around them."""
        around = [*self.nodes, *self.nodes[0].ancestors()] if self.nodes else []
        return " ".join(f"{node.kind} {node.id_name}" for node in around)

    @property
    def in_drawer(self) -> bool:
        return bool(_DRAWERS.search(self.ancestry))

    @property
    def is_on_a_web_page(self) -> bool:
        return bool(self.nodes) and is_on_a_web_page(self.nodes[0])

    @cached_property
    def scrolls(self) -> bool:
        return any(node.scrollable for node in _around(self))

    @property
    def match(self) -> Match:
        # A caption may lie outside the control that it names.
        part = min(self.parts, key=lambda part: (part.kind != "toggle", not self.box.contains(part.point)))
        return Match(part.point, part.box, self.label, 1.0, part.source, "exploring", part.node)


@dataclass(frozen=True)
class Controls:
    """The controls of one screen. Get them from `ScreenModel.controls`."""

    screen: Screen
    items: list[Control]
    titles: list[str]
    tabs: list[str]  # the selected ones
    in_pop_up: bool  # they are those of a dialog, a menu or a drop-down list
    heading: str = ""  # of the first rows, where it is known to have scrolled out of view

    @property
    def name(self) -> str:
        return next(iter([*self.titles, *self.tabs]), "")

    @cached_property
    def bottom_bar(self) -> list[Control]:
        """The three or more named controls that stand side by side along the bottom edge, if there are such."""
        low = [i for i in self.items if i.texts and i.role in ("link", "toggle") and i.box.y2 > _BOTTOM_EDGE]
        low = [item for item in low if not any(n.scrollable and n.kind != "WebView" for n in _around(item))]
        level = [
            i for i in low if sum(abs(i.box.center.y - other.box.center.y) < i.box.height / 4 for other in low) > 2
        ]
        spans = (
            level and min(i.box.x1 for i in level) < _BAR_MARGIN and max(i.box.x2 for i in level) > SCALE - _BAR_MARGIN
        )
        return level if spans and not self.in_pop_up else []

    def segments(self, item: Control) -> list[Control]:
        """The equal buttons that the control is one of, if together they offer a choice."""
        if not item.is_button:
            return []
        width, height = item.box.width, item.box.height
        equals = [i for i in self.items if i.is_button and abs(i.box.width - width) + abs(i.box.height - height) < 6]
        shows_a_choice = sum(not other.takes_taps for other in equals) == 1
        return equals if len(equals) > 2 and (shows_a_choice or (self.in_pop_up and len(equals) > 3)) else []

    def is_chosen(self, item: Control) -> bool | None:
        """Whether the control is selected. Some sets of buttons show that by disabling the chosen one."""
        return [other for other in self.segments(item) if not other.takes_taps] == [item] or item.is_on

    def item(self, key: str) -> Control | None:
        return next((item for item in self.items if item.key == key), None)


def group_into_controls(screen: Screen, layers: Layers, candidates: list[Candidate]) -> Controls:
    groups: dict[Box, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        groups[candidate.group].append(candidate)
    items = [item for parts in groups.values() if (item := _item(parts)).role != "text" or item.texts]
    assign_keys(items)
    window = max((window.box for window in layers.windows), key=lambda box: box.area, default=WHOLE_SCREEN)
    titles = [item.label for item in items if _is_title(item, window)][:2]
    for item in items:
        item.row = "" if item.row in titles and not item.scrolls else item.row  # a toolbar is no row
    tabs = [item.label for item in items if item.texts and _is_open_tab(item)][:3]
    return Controls(screen, items, titles, tabs, in_pop_up=layers.pop_up is not None)


def with_unmarked_toggles(controls: Controls, labels: dict[Widget, list[Candidate]]) -> Controls:
    """Make a control of each toggle and its labels, in place of the links that a tap might flip it through."""
    # One of the tabs' icons may be a tick.
    in_tabs = [toggle for toggle in labels if any(tab.box.contains(toggle.box.center) for tab in controls.bottom_bar)]
    labels = {toggle: texts for toggle, texts in labels.items() if len(in_tabs) > 1 or toggle not in in_tabs}

    def is_part_of_a_toggle(item: Control) -> bool:
        if item.role == "toggle" and not item.widget:
            return False  # the tree marks it
        holds = any(is_row_of(item.box, toggle.box) or toggle.box.contains(item.box.center) for toggle in labels)
        return holds or any(part in texts for part in item.parts for texts in labels.values())

    toggles = [
        Control("toggle", [*texts, Candidate(toggle.box, "toggle", "icon", widget=toggle)], None)
        for toggle, texts in labels.items()
    ]
    assign_keys(toggles)
    others = [item for item in controls.items if item.role == "field" or not is_part_of_a_toggle(item)]
    return replace(controls, items=[*others, *toggles])


def _item(parts: list[Candidate]) -> Control:
    first = parts[0]
    controls = (control_of(part.node) for part in parts if part.node)
    item = Control("link", parts, next(filter(None, controls), None))
    kinds = {part.kind for part in parts}
    if kinds & {"field", "slider"}:
        item.role = "field"
    elif "toggle" in kinds and not (item.in_drawer and "CheckedTextView" in item.ancestry):
        item.role = "toggle"
    elif first.source == "tree" and (not first.control or _is_selectable_text(first)):
        item.role = "text"
    if item.control and item.control.kind.endswith("Spinner"):
        item.role = "chooser"
    return item


def _is_an_icons_name(text: str, part: Candidate) -> bool:
    """Whether it is a name such as "chevron_right", in a place that is too small to spell it out."""
    return bool(_LIGATURE.fullmatch(text)) and part.box.width < _NARROWEST_LETTER * len(text)


def _around(item: Control) -> list[Node]:
    return list(item.nodes[0].ancestors()) if item.nodes else []


def _is_selectable_text(candidate: Candidate) -> bool:
    """Whether it is a text that is marked clickable only so that it can be selected."""
    node = candidate.node
    if not (node and node.kind == "TextView" and node.clickable and node.long_clickable and candidate.text):
        return False
    return next((above.kind for above in node.ancestors() if above.kind.endswith("View")), "").endswith("ScrollView")


def assign_keys(items: list[Control]) -> None:
    repeats = Counter(item.stable_name for item in items)
    repeated = {text for item in items if repeats[item.stable_name] > 1 for text in item.texts[:1]}
    taken: Counter[str] = Counter()
    for item in items:
        if item.role == "link" and item.control and repeats[item.stable_name] > 1:
            item.row = _row_of(item.control, repeated)
        key = "|".join([item.stable_name, item.control.id_name if item.control else "", item.row[:LONGEST_NAME]])
        item.key = f"{key}|{taken[key]}"
        taken[key] += 1


def _row_of(control: Node, repeated: set[str]) -> str:
    for row in control.ancestors():
        if row.scrollable or row.box.height > 300:
            break
        if text := next((node.text for node in row.walk() if node.text.strip() and node.text not in repeated), ""):
            return text
    return ""


def _is_title(item: Control, window: Box) -> bool:
    is_content = item.scrolls and not re.search("(?i)toolbar|action_bar", item.ancestry)
    if is_content or (item.role != "text" and item.nodes):
        return False
    in_band = item.box.center.y < window.y1 + _TITLE_BAND and (bool(item.nodes) or item.box.y1 > 30)
    return bool(re.search(r"\w", "".join(item.texts))) and (in_band or "collapsing_toolbar" in item.ancestry)


def _is_open_tab(item: Control) -> bool:
    return item.role in ("link", "text") and any(node.selected for node in item.nodes) and not item.in_drawer
