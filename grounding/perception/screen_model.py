"""The one model of a screen, which finding, healing, recording, exploring and checks all read."""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import replace

from devices.caching import cached_property
from devices.geometry import Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from grounding.perception.candidates import Candidate
from grounding.perception.captions import attach_captions
from grounding.perception.controls import Controls, group_into_controls, with_unmarked_toggles
from grounding.perception.elements import ElementTree
from grounding.perception.frame import Frame
from grounding.perception.icons import Icon, propose, read_icons
from grounding.perception.nodes import control_of, is_on_a_web_page
from grounding.perception.obstacles import (
    reads_as,
)
from grounding.perception.ocr import Ocr, TextLine
from grounding.perception.pixels import is_in_status_bar, pixel_candidates
from grounding.perception.toggle_labels import labels_of
from grounding.perception.visibility import Visibility
from grounding.perception.web_controls import mended
from grounding.perception.widgets import SURE, Widget, read_widgets
from grounding.text.words import has_letters

_TOGGLE_ICONS = ("checkbox", "checked box", "radio button", "selected radio button", "confirm", "stop")
_MOST_ICONS = 150
_LEAST_ICONNESS = 0.25
_NAMEABLE_ICONNESS = 0.3
_SMALL_PICTURE = 30_000
_FINGER = 40  # how far a tap may land from a thing whose control is not known, in thousandths of the screen's width
_KEPT_MODELS = 10  # judging one step compares five screens, and polls for more


class ScreenModel(Visibility):
    """What is on one screen, by its tree and its pixels. Each part is worked out when it is first asked for."""

    def __init__(self, screen: Screen, ocr: Ocr, overlooked: str = "") -> None:
        super().__init__(screen, ocr, overlooked)
        self._icons: dict[Box, Icon] = {}

    @cached_property
    def tree(self) -> ElementTree:
        return ElementTree(self.screen, self.layers)

    @cached_property
    def frame(self) -> Frame:
        """The screenshot, prepared for matching. Only for a screen that has one."""
        return Frame(self.screen)

    @cached_property
    def texts(self) -> list[Candidate]:
        """The tree's texts, and those that it leaves out."""
        lines = self._unlisted_lines(self._line_boxes)
        unlisted = [Candidate(line.box, "text", "ocr", line.text, line=line) for line in lines]
        return [c for c in self.in_tree if c.text and self.shows(c)] + unlisted

    @cached_property
    def widgets(self) -> list[Widget]:
        """The switches, checkboxes, radio buttons, buttons, fields and sliders that are drawn, and not dimmed."""
        probe = self.probe
        lit = [widget for widget in read_widgets(self.screen) if not probe.is_dimmed(widget.box)] if probe else []
        # A magnifier or a shield may pass for one of these, and the icon model knows them better.
        small = [widget for widget in lit if widget.role in ("checkbox", "radio")]
        icons = list(zip(small, self.icons([widget.box for widget in small]), strict=True))
        others = [widget for widget, icon in icons if icon.confidence >= SURE and icon.name not in _TOGGLE_ICONS]
        # A tick in a circle is drawn alike as a checkbox and as a badge. Only an empty one in line with it tells.
        empty = [widget for widget in small if widget.on is False and widget not in others]
        ticks = [widget for widget, icon in icons if widget.on and icon.name == "confirm"]
        badges = [tick for tick in ticks if not any(map(tick.is_in_line_with, empty))]
        return [replace(widget, on=None) if widget in badges else widget for widget in lit if widget not in others]

    @cached_property
    def unmarked_toggles(self) -> list[Widget]:
        """The toggles that are drawn, but whose state the tree does not give."""
        marked = [node.box for node in self.layers.in_front if node.checkable] if self.in_tree else []
        return [widget for widget in self.widgets if widget.is_toggle and self._is_unlisted(widget.box, marked)]

    @cached_property
    def drawn_sliders(self) -> list[Box]:
        """Where the pixels show a slider on a web page, whose tree may not."""
        has_a_page = any(node.kind == "WebView" for node in self.layers.in_front)
        return [widget.box for widget in self.widgets if widget.role == "slider"] if has_a_page else []

    @cached_property
    def everything(self) -> list[Candidate]:
        """The tree's candidates, and what the pixels show where the tree is silent."""
        if self.probe is None:
            return self.in_tree
        listed = [c.box for c in self.in_tree if _may_be_an_icon(c) and not c.doubtful]
        # The detector often takes a leading icon into its line.
        lines = [line for line in self._line_boxes if line.width > 70 and not self._is_unlisted(line, self._text_boxes)]
        worded = [line._replace(x1=line.x1 + 60) for line in lines]
        shapes = [box for box in propose(self.screen) if self._is_unlisted(box, listed + worded)][:_MOST_ICONS]
        read = zip(shapes, self.icons(shapes), strict=True)
        icons = {box: icon for box, icon in read if icon.iconness > _LEAST_ICONNESS}
        in_app = [box for box in self._line_boxes if not is_in_status_bar(box, self.screen.size)]
        seen = pixel_candidates(self.probe, self._unlisted_lines(in_app), icons, self.widgets)
        found = self._merged(seen) if self.in_tree else seen
        for field in (c for c in found if c.kind == "field"):
            inside = [c.box for c in found if c.kind == "icon" and field.place.contains(c.point)]
            if any(icon.name == "search" for icon in self.icons(inside)):
                field.identifier += " search"
        return found

    @cached_property
    def controls_in_front(self) -> Controls:
        """The controls that the tree puts in front, whatever the pixels say."""
        return group_into_controls(self.screen, self.layers, self.in_front)

    @cached_property
    def controls(self) -> Controls:
        """The controls that can be seen, with their icons named. Read from the pixels where there is no tree."""
        if self.screen.hierarchy.has_usable_tree:
            listed = self.controls_in_front
            shown = {c for c in self.in_tree if not c.text or self.shows(c)}
            controls = replace(listed, items=[replace(i) for i in listed.items if shown.intersection(i.parts)])
        else:
            controls = group_into_controls(self.screen, self.layers, self.everything)
        controls = with_unmarked_toggles(controls, {toggle: self.labels_of(toggle) for toggle in self.unmarked_toggles})
        controls = mended(controls, self.drawn_sliders)
        wordless = [i for i in controls.items if i.role == "link" and not any(part.text for part in i.parts)]
        icons = self.glyphs([control.parts[0] for control in wordless])
        for control in wordless:
            if (icon := icons.get(control.parts[0])) and icon.iconness > _NAMEABLE_ICONNESS and icon.name != "logo":
                control.icon = icon.name
        return controls

    def candidate_at(self, point: Point) -> Candidate | None:
        """The part that best names what a tap at the point reaches. Reads the pixels if the tree has no name."""
        found = self._candidate_at(point, self.in_tree)
        is_named = found and (found.labels or (found.kind != "area" and not self._is_on_an_unmarked_toggle(point)))
        return found if is_named else self._candidate_at(point, self.everything)

    def labels_of(self, toggle: Widget) -> list[Candidate]:
        """The texts that label a drawn toggle, the title first. Runs OCR only if the tree has none."""
        if not self.screen.hierarchy.has_usable_tree:
            return self._labels_among(self.everything, toggle)
        listed = self._labels_among(self.in_tree, toggle)
        return listed if listed or toggle.on is None else self._labels_among(self.texts, toggle)

    def parts_of(self, candidate: Candidate) -> list[Candidate]:
        """All the parts of a candidate's control, or all the lines of its paragraph."""
        candidates = self.in_tree if candidate in self.in_tree else self.everything
        return [c for c in candidates if c.group == candidate.group and (c is candidate or c.place.contains(c.point))]

    def icons(self, boxes: list[Box]) -> list[Icon]:
        """What the icon model sees in each box."""
        unread = [box for box in dict.fromkeys(boxes) if box not in self._icons]
        self._icons.update(zip(unread, read_icons(self.screen, unread), strict=True))
        return [self._icons[box] for box in boxes]

    def glyphs(self, candidates: list[Candidate]) -> dict[Candidate, Icon]:
        """What the icon model sees in those candidates that may be icons."""
        drawn = [c for c in candidates if _may_be_an_icon(c)][:_MOST_ICONS] if self.probe else []
        return dict(zip(drawn, self.icons([c.box for c in drawn]), strict=True))

    @cached_property
    def _uncovered(self) -> list[Candidate]:
        """The tree's candidates, without those under a web page's dialog, whose own words are drawn in their place."""

        def is_covered(node: Node | None, point: Point) -> bool:
            obstacle = self.listed_obstacle(node, point) if node and is_on_a_web_page(node) else None
            return obstacle is not None and obstacle.kind == "covered"

        has_web_dialog = any(node.kind == "WebView" for node in self.layers.in_front) and self.dialog()
        return [c for c in self.in_tree if not is_covered(c.node, c.point)] if has_web_dialog else self.in_tree

    @cached_property
    def _text_boxes(self) -> list[Box]:
        """Where the tree already gives the text, so that OCR need not read."""
        texts = (c for c in self._uncovered if c.text and c.kind != "field")
        return [c.box for c in texts if not c.doubtful and c.box.area < 400_000] + [n.box for n in self.echoes]

    @cached_property
    def _line_boxes(self) -> list[Box]:
        return self.ocr.detect(self.screen) if self.probe else []

    def _unlisted_lines(self, boxes: list[Box]) -> list[TextLine]:
        """Read those of the boxes whose lines are drawn, but left out of the tree."""
        lit = (box for box in boxes if self.probe and not self.probe.is_dimmed(box))
        # A password's last letter shows for a moment, and all of it if the user asks.
        known = self._text_boxes + [c.box for c in self.in_tree if c.node and c.node.password]
        lines = self.ocr.recognise(self.screen, [box for box in lit if self._is_unlisted(box, known)])
        # Fields are read for the floating labels that the tree leaves out, not for what they hold.
        fields = [c for c in self.in_tree if c.kind == "field" and c.text]
        return [
            line
            for line in lines
            if not any(f.box.contains(line.box.center) and reads_as(line.text, f.text) for f in fields)
        ]

    def _is_unlisted(self, box: Box, listed: list[Box]) -> bool:
        if self.in_tree and not self.layers.is_reachable(box):
            return False
        return sum(box.share_inside(other) for other in listed) < 0.5

    def _candidate_at(self, point: Point, candidates: list[Candidate]) -> Candidate | None:
        hit = self.hit(point)
        if hit and hit.window not in self.layers.windows:
            return None  # the keyboard, or one of the system's bars
        reached = hit.control.box if hit and hit.control else None
        under = [c for c in candidates if c.place.contains(point) and self.shows(c)]
        near = [c for c in candidates if c.control is None and self._gap(c.box, point) < _FINGER and self.shows(c)]
        found = min(under, key=lambda c: (c.control is None, c.control != reached, c.place.area), default=None)
        found = found or min(near, key=lambda c: self._gap(c.box, point), default=None)
        if found is None:
            return None
        parts = self.parts_of(found)
        operated = [c for c in parts if c.kind in ("field", "toggle") and c.box.contains(point) and not c.doubtful]
        worded = [c for c in parts if has_letters(c.text)]
        top_line = [c for c in worded if c.box.y1 < min(other.box.center.y for other in worded)]
        named = operated or sorted(top_line, key=lambda c: c.box.x1)
        return named[0] if named else max(parts, key=lambda c: (bool(c.labels), c is found))

    def _labels_among(self, candidates: list[Candidate], toggle: Widget) -> list[Candidate]:
        # A row's description may be all that the tree has of its words.
        named = (c for c in candidates if c.kind == "text" or (c.kind == "area" and c.names))
        texts = {c.box: c for c in named if has_letters("".join(c.labels)) or c.text.isdigit()}
        toggles = [widget.box for widget in self.widgets if widget.is_toggle]
        return [texts[box] for box in labels_of(toggle.box, toggles, [*texts], self.screen.size)]

    def _is_on_an_unmarked_toggle(self, point: Point) -> bool:
        return any(toggle.is_under_a_tap_at(point) for toggle in self.unmarked_toggles)

    def _merged(self, seen: list[Candidate]) -> list[Candidate]:
        """The tree's candidates together with those seen in the pixels."""
        listed = [replace(c, names=[*c.names], other_texts=[*c.other_texts]) for c in self._uncovered]
        drawn = [c.box for c in listed if c.kind == "picture" or _may_be_an_icon(c)]
        extra = [c for c in seen if c.source != "shape" or (c.kind == "picture" and self._is_unlisted(c.box, drawn))]
        extra = [c for c in extra if c.kind != "toggle"]
        for toggle in self.unmarked_toggles:
            views = (c for c in listed if not c.text and c.box.iou(toggle.box) > 1 / 4)
            if view := min(views, key=lambda c: c.box.area, default=None):
                view.kind, view.widget = "toggle", toggle
            else:
                extra.append(Candidate(toggle.box, "toggle", "icon", widget=toggle, confidence=toggle.confidence))
        found = listed + [self._with_its_control(candidate) for candidate in extra]
        attach_captions(found, self.screen.size)
        return found

    def _with_its_control(self, candidate: Candidate) -> Candidate:
        """Make a thing that only the pixels show a part of the tree's control under it."""
        under = [c for c in self._uncovered if c.control and c.control.contains(candidate.point)]
        if owner := min(under, key=lambda c: (c.doubtful, c.place.area), default=None):
            candidate.control, candidate.node = owner.control, owner.node and control_of(owner.node)
            candidate.other_texts += [text for text in (owner.text, *owner.other_texts) if text]
        return candidate


class ScreenModels:
    """The models of the last few screens, so that everything that looks at a screen shares one."""

    def __init__(self, ocr: Ocr) -> None:
        self._ocr = ocr
        self.overlooked = ""  # a text that the models leave out
        self._models: OrderedDict[object, ScreenModel] = OrderedDict()

    def of(self, screen: Screen) -> ScreenModel:
        key = screen.image, screen.xml, screen.display, self.overlooked
        self._models[key] = model = self._models.pop(key, None) or ScreenModel(screen, self._ocr, self.overlooked)
        if len(self._models) > _KEPT_MODELS:
            self._models.popitem(last=False)
        return model

    def clear(self) -> None:
        self._models.clear()


def _may_be_an_icon(candidate: Candidate) -> bool:
    if candidate.kind == "picture":
        return candidate.box.area < _SMALL_PICTURE
    return candidate.kind == "icon" or (candidate.kind == "toggle" and not candidate.text and candidate.box.width < 250)
