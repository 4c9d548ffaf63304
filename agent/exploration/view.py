"""A screen as an explorer sees it: what it is called, what it says, and which controls may lead on."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from devices.geometry import WHOLE_SCREEN, Box
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.answer import Match
from grounding.perception.candidates import Candidate
from grounding.perception.layers import Layers
from grounding.perception.nodes import control_of
from grounding.perception.screen_model import ScreenModel
from grounding.perception.tree import front_candidates
from grounding.text.words import normalise
from tasks.memory.maps import Face

Role = Literal["link", "chooser", "toggle", "field", "text"]
_TITLE_BAND = 110  # below the top of a window
_LONGEST_MARK = 60
_DRAWERS = re.compile(r"Navigation(?:Menu|View)|design_navigation_view|design_menu_item|nav_?view|drawer_(?:list|item)")
STATE = re.compile(r"(?:^| )(?:ON|OFF|开启|关闭)$|^O(?:n|ff)$")  # older switches add it to their text
_SURE_ICON = 0.3


@dataclass(eq=False)
class Item:
    """A control with all its parts, or a text that is part of none."""

    role: Role
    parts: list[Candidate]
    control: Node | None
    row: str = ""  # whose it is, where every row has one like it
    icon: str = ""
    key: str = ""  # tells it from the others of its screen, on every visit

    @cached_property
    def texts(self) -> list[str]:
        """Its name first, then its value or summary. What a field holds is the user's, and not the app's."""
        typed = [p.text for p in self.parts if p.kind == "field" and p.node and p.node.hint not in ("", p.text)]
        said = [*(p.text for p in self.parts), *(name for p in self.parts for name in p.names)]
        return list(dict.fromkeys(text for text in said if text and text not in typed))

    @property
    def identifier(self) -> str:
        return " ".join(dict.fromkeys(word for part in self.parts for word in part.identifier.split()))

    @property
    def label(self) -> str:
        return self.texts[0] if self.texts else self.icon or self.identifier or "a control with no name"

    @property
    def wording(self) -> list[str]:
        return [text for text in (*self.texts, self.parts[0].caption, self.row, self.icon, self.identifier) if text]

    @property
    def shows_a_number(self) -> bool:
        """Then its words are a value, such as a date or an address, more than a name."""
        return bool(self.texts) and bool(re.search(r"\d", self.label))

    @property
    def is_button(self) -> bool:
        """With words on it. Rows, tabs and links lead somewhere, and a button does what it says."""
        worded = self.role != "toggle" and any(part.text for part in self.parts)
        return worded and bool(self.nodes) and self.nodes[0].kind.endswith("Button")

    @property
    def is_live(self) -> bool:
        return self.role != "text" and all(node.enabled for node in self.nodes)

    @property
    def box(self) -> Box:
        return self.parts[0].place

    @property
    def is_on(self) -> bool:
        return any(node.checked or node.selected for node in self.nodes)

    @property
    def nodes(self) -> list[Node]:
        return [node for node in (self.control, *(part.node for part in self.parts)) if node]

    @cached_property
    def lineage(self) -> str:
        """The classes and ids of its views and of those around them."""
        around = [*self.nodes, *self.nodes[0].ancestors()] if self.nodes else []
        return " ".join(f"{node.kind} {node.id_name}" for node in around)

    @property
    def in_drawer(self) -> bool:
        return bool(_DRAWERS.search(self.lineage))

    @cached_property
    def scrolls(self) -> bool:
        return bool(self.nodes) and any(node.scrollable for node in self.nodes[0].ancestors())

    @property
    def match(self) -> Match:
        # A caption may lie outside the control that it names.
        part = min(self.parts, key=lambda part: (part.kind != "toggle", not self.box.contains(part.point)))
        return Match(part.point, part.box, self.label, 1.0, part.source, "exploring", part.node)


@dataclass
class View:
    screen: Screen
    items: list[Item]  # those that can be seen
    window: Box
    titles: list[str] = field(default_factory=list)
    tabs: list[str] = field(default_factory=list)  # the selected ones
    face: Face = field(default_factory=Face)

    @property
    def floats(self) -> bool:
        """A dialog, a menu or a drop-down list."""
        return self.window.area < 700_000

    @property
    def name(self) -> str:
        return next(iter([*self.titles, *self.tabs]), "")

    def segments(self, item: Item) -> list[Item]:
        """The set of equal buttons that it is one of, if they offer a choice."""
        if not item.is_button:
            return []
        width, height = item.box.width, item.box.height
        equals = [i for i in self.items if i.is_button and abs(i.box.width - width) + abs(i.box.height - height) < 6]
        shows_a_choice = sum(not other.is_live for other in equals) == 1
        return equals if len(equals) > 2 and (shows_a_choice or (self.floats and len(equals) > 3)) else []

    def is_chosen(self, item: Item) -> bool:
        """Of a set of buttons, the chosen one may be the one that takes no taps."""
        return item.is_on or [other for other in self.segments(item) if not other.is_live] == [item]

    def item(self, key: str) -> Item | None:
        return next((item for item in self.items if item.key == key), None)


def read_tree(screen: Screen) -> View:
    """By the tree alone, which is cheap, and all that a screen's face rests on."""
    return _view(screen, front_candidates(screen, Layers(screen.hierarchy)))


def read_scene(screen_model: ScreenModel) -> View:
    """With the pixels too: they tell what is covered, what icons show, and all where the tree is silent."""
    if not screen_model.screen.hierarchy.has_usable_tree:
        view = _view(screen_model.screen, screen_model.everything)
    else:
        view = read_tree(screen_model.screen)
        shown = {c.node for c in screen_model.in_tree if not c.text or screen_model.shows(c)}
        view.items = [item for item in view.items if any(part.node in shown for part in item.parts)]
    wordless = [item for item in view.items if item.role == "link" and not any(part.text for part in item.parts)]
    glyphs = screen_model.glyphs([item.parts[0] for item in wordless])
    for item in wordless:
        if (glyph := glyphs.get(item.parts[0])) and glyph.iconness > _SURE_ICON and glyph.name != "logo":
            item.icon = glyph.name
    return view


def _view(screen: Screen, candidates: list[Candidate]) -> View:
    groups: dict[Box, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        groups[candidate.group].append(candidate)
    items = [item for parts in groups.values() if (item := _item(parts)).role != "text" or item.texts]
    _tell_apart(items)
    windows = [window.box for window in Layers(screen.hierarchy).windows]
    view = View(screen, items, max(windows, key=lambda box: box.area, default=WHOLE_SCREEN))
    view.titles = [item.label for item in items if _is_title(item, view)][:2]
    view.tabs = [item.label for item in items if item.texts and _is_open_tab(item)][:3]
    marks = [(item.scrolls, _mark(item)) for item in items]
    view.face = Face(
        title=" / ".join(normalise(text)[:_LONGEST_MARK] for text in [*view.titles[:1], *view.tabs]),
        frame=sorted({mark for scrolls, mark in marks if mark and not scrolls}),
        rows=list(dict.fromkeys(mark for scrolls, mark in marks if mark and scrolls)),
    )
    return view


def _item(parts: list[Candidate]) -> Item:
    first = parts[0]
    controls = (control_of(part.node) for part in parts if part.node)
    item = Item("link", parts, next(filter(None, controls), None))
    kinds = {part.kind for part in parts}
    if kinds & {"field", "slider"}:
        item.role = "field"
    elif "toggle" in kinds and not (item.in_drawer and "CheckedTextView" in item.lineage):
        item.role = "toggle"
    elif first.source == "tree" and (not first.control or _is_selectable_text(first)):
        item.role = "text"
    if item.control and item.control.kind.endswith("Spinner"):
        item.role = "chooser"
    return item


def _is_selectable_text(candidate: Candidate) -> bool:
    """It says that it takes taps, but they only place a cursor."""
    node = candidate.node
    if not (node and node.kind == "TextView" and node.clickable and node.long_clickable and candidate.text):
        return False
    return next((above.kind for above in node.ancestors() if above.kind.endswith("View")), "").endswith("ScrollView")


def _tell_apart(items: list[Item]) -> None:
    repeats = Counter(_mark(item) for item in items)
    repeated = {text for item in items if repeats[_mark(item)] > 1 for text in item.texts[:1]}
    taken: Counter[str] = Counter()
    for item in items:
        if item.role == "link" and item.control and repeats[_mark(item)] > 1:
            item.row = _row_of(item.control, repeated)
        key = "|".join([_mark(item), item.control.id_name if item.control else "", item.row[:_LONGEST_MARK]])
        item.key = f"{key}|{taken[key]}"
        taken[key] += 1


def _row_of(control: Node, repeated: set[str]) -> str:
    for row in control.ancestors():
        if row.scrollable or row.box.height > 300:
            break
        if text := next((node.text for node in row.walk() if node.text.strip() and node.text not in repeated), ""):
            return text
    return ""


def _mark(item: Item) -> str:
    """Without what changes from visit to visit: counts, times, values."""
    if item.role in ("field", "chooser") or not item.texts:
        return normalise(item.identifier)
    return re.sub(r"\d+", "#", normalise(STATE.sub("", item.label) if item.role == "toggle" else item.label))[
        :_LONGEST_MARK
    ]


def _is_title(item: Item, view: View) -> bool:
    is_content = item.scrolls and not re.search("(?i)toolbar|action_bar", item.lineage)
    if is_content or (item.role != "text" and item.nodes):
        return False
    in_band = item.box.center.y < view.window.y1 + _TITLE_BAND and (bool(item.nodes) or item.box.y1 > 30)
    return bool(re.search(r"\w", "".join(item.texts))) and (in_band or "collapsing_toolbar" in item.lineage)


def _is_open_tab(item: Item) -> bool:
    return item.role in ("link", "text") and any(node.selected for node in item.nodes) and not item.in_drawer
