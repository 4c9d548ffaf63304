"""List the elements of a screen that a selector or a description names. Nothing here heals or goes by meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

from rapidfuzz import process

from agent.interaction.matching import has_an_id, has_identity, has_words, names_words, text_in, texts_of
from devices.geometry import Point
from devices.hierarchy import Node
from devices.normalise import normalise
from devices.screen import Screen
from grounding.description.model import Description
from grounding.description.parser import parse
from grounding.perception.answer import Answer, Match, Obstacle
from grounding.perception.nodes import control_of, is_disabled, is_within, text_of
from grounding.perception.pictures import find_picture, load_picture
from grounding.perception.relations import Relation, in_reading_order, is_same, lies, lies_by_corner
from grounding.perception.switches import has_toggle, toggle_of
from grounding.ranking.grounder import Grounder
from grounding.text.values import has_digits, without_values
from grounding.text.words import compact, has_letters, holds_phrase
from grounding.text.words import words as split_words
from tasks.flows.selector import RELATIONS, Selector, Target

_SIDES: dict[str, Relation] = {
    "beside": "next_to", "above": "above", "below": "below", "left": "left_of", "right": "right_of", "within": "inside",
}  # fmt: skip
_NEAR_EDGES = (0.2, 0.8)  # of a view's width or height
_NEAREST, _LEAST_LIKENESS = 3, 60  # the latter of 100


class Elements:
    """The elements of one screen. A target's parameters must have been filled in."""

    def __init__(self, grounder: Grounder, screen: Screen) -> None:
        self._grounder, self._screen, self._model = grounder, screen, grounder.screen_model(screen)
        self.hidden: list[tuple[Match, Obstacle]] = []  # what would have matched, but is covered, dimmed or not drawn

    def named(self, target: Target) -> list[Match]:
        """Return what can be seen of the elements that a target names, in reading order."""
        if isinstance(target, Selector):
            return self._selected(target)
        return self._showing(target, []) or self._described(parse(target, self._labels), target)

    def only(self, target: Target) -> Answer:
        """Return the one element that a target names, or a refusal with what came nearest."""
        found = self.named(target)
        if found:
            return Answer(found[0]) if len(found) == 1 else Answer(None, "ambiguous", tuple(found))
        if self.hidden:
            return Answer(None, "not here", (self.hidden[0][0],), self.hidden[0][1])
        wanted = target if isinstance(target, str) else target.text or target.matches or target.id or ""
        views = [it for it in self.listed if it.label or (it.node and it.node.resource_id)]
        names = [f"{it.label} {it.node.id_name if it.node else ''}" for it in views]
        alike = process.extract(wanted, names, processor=normalise, limit=_NEAREST, score_cutoff=_LEAST_LIKENESS)
        return Answer(None, "not here", tuple(views[number] for _, _, number in alike))

    def related(self, description: str) -> list[Match]:
        """Return what a description with a relation names, such as "$7.00 next to Cocoa". Empty for any other."""
        asked = parse(description, self._labels)
        return self._described(asked, description) if asked.relations else []

    def cannot_tell(self, target: Target) -> str | None:
        """Return why finding no element would say nothing here, if that is so."""
        hierarchy, parts = self._screen.hierarchy, list(target.walk()) if isinstance(target, Selector) else []
        needs_states = any(part.states.keys() - {"checked"} for part in parts)
        if (needs_states and not hierarchy.has_usable_tree) or (any(map(has_an_id, parts)) and not hierarchy.app_nodes):
            return f"{target} needs the view tree, which this screen does not give."
        if any(part.picture for part in parts) and self._screen.image is None:
            return f"{target} needs a screenshot, which this screen does not give."
        if isinstance(target, Selector) and target.checked is not None:
            for element in self._selected(target.model_copy(update={"checked": None, "index": None})):
                may_have_one = element.node is None or has_toggle(self._model, element)
                if may_have_one and self.state(element, "checked") is None:
                    return f"Whether {target} is checked cannot be read from this screen."
        return None

    def state(self, element: Match, state: str) -> bool | None:
        """Return an element's state, or None where it cannot be read. A label has the state of its control."""
        if state == "checked":
            toggle = toggle_of(self._model, element)
            return toggle.on if toggle else None
        hit = None if element.node else self._model.hit(element.point)
        if (node := element.node or (hit.control if hit else None)) is None:
            return None
        family = [node, *filter(None, [control_of(node)])]
        if state == "selected":
            return any(view.selected for view in family)
        return not is_disabled(node) if state == "enabled" else any(view.focused for view in family)

    def can_be_seen(self, element: Match) -> bool:
        """Whether nothing hides an element. One that is hidden is noted, with the reason."""
        obstacle = self._model.obstacle(element)
        if obstacle and obstacle.kind != "disabled" and not (obstacle.kind == "covered" and self._shows(element)):
            self.hidden.append((element, obstacle))
            return False
        return True

    @cached_property
    def listed(self) -> list[Match]:
        """Every view of the app that has a place on the screen, whether or not it can be seen."""
        boxes = ((node, self._model.layers.shown_box(node) or node.box) for node in self._screen.hierarchy.app_nodes)
        return [Match(box.center, box, _label(node), 1.0, "tree", "", node) for node, box in boxes if box.area]

    @cached_property
    def read_by_ocr(self) -> list[Match]:
        """The texts that are drawn, but that the tree leaves out."""
        lines = (text for text in self._model.texts if text.source == "ocr")
        return [Match(line.point, line.box, line.text, 1.0, "ocr") for line in lines]

    @cached_property
    def texts(self) -> list[Match]:
        """The texts in front, which tell the screen's rows apart."""
        if not self._screen.hierarchy.has_usable_tree:
            return self.read_by_ocr
        return [it for it in self.listed if it.node and it.node.text and it.node in self._model.layers.in_front]

    @property
    def _labels(self) -> list[str]:
        return [text.label for text in self.texts]

    def _shows(self, element: Match) -> bool:
        """Whether a view is drawn, although another would take a tap on its middle.

        A text may lie under a clear layer that takes touches, and a map or a page under a button.
        """
        model, box = self._model, element.box
        if element.node is None or model.layers.cover(element.node, element.point) is None:
            return False
        if text_of(element.node):
            own = (replace(it, doubtful=True) for it in model.in_tree if it.node is element.node and it.text)
            return model.probe is not None and not model.probe.is_dimmed(box) and any(map(model.shows, own))
        points = (Point(box.x1 + box.width * x, box.y1 + box.height * y) for x in _NEAR_EDGES for y in _NEAR_EDGES)
        return any(model.obstacle(replace(element, point=point)) is None for point in points)

    def _selected(self, selector: Selector) -> list[Match]:
        conditions = self._conditions(selector)
        if selector.picture:
            boxes = find_picture(self._screen, load_picture(Path(selector.picture)))
            pictures = [Match(box.center, box, Path(selector.picture).name, 1.0, "picture") for box in boxes]
            found = self._meeting(conditions, (it for it in pictures if self._is_picture_of(it, selector)))
        else:
            found = self._find(lambda element: has_identity(element, selector), conditions, not has_an_id(selector))
        if selector.index == "first":
            return sorted(found, key=lambda it: (not it.node.clickable, it.node.number) if it.node else (True, 0))[:1]
        if selector.index is None:
            return found
        return [found[int(selector.index)]] if -len(found) <= int(selector.index) < len(found) else []

    def _conditions(self, selector: Selector) -> list[Callable[[Match], bool]]:
        """Return the tests of an element's states and relations."""

        def in_state(state: str, wanted: bool) -> Callable[[Match], bool]:
            return lambda element: self.state(element, state) == wanted

        def holding(parts: list[Match]) -> Callable[[Match], bool]:
            return lambda element: any(lies(part, "inside", element, ()) for part in parts)

        related = ((cast(Relation, name), anchor) for name in RELATIONS if (anchor := getattr(selector, name)))
        return [
            *(in_state(state, wanted) for state, wanted in selector.states.items()),
            *(self._lying(name, self._anchors(anchor, name), selector.by_corner) for name, anchor in related),
            *(holding(self._anchors(part, "next_to")) for part in selector.has),
        ]

    def _lying(self, relation: Relation, anchors: list[Match], by_corner: bool = False) -> Callable[[Match], bool]:
        if by_corner and relation not in ("next_to", "inside"):
            return lambda element: any(lies_by_corner(element, relation, anchor) for anchor in anchors)
        return lambda element: any(lies(element, relation, anchor, self.texts) for anchor in anchors)

    def _find(
        self, is_it: Callable[[Match], bool], conditions: list[Callable[[Match], bool]], with_ocr: bool = True
    ) -> list[Match]:
        """Look in the tree, and if it has nothing, among the texts that only OCR reads."""
        found = list(filter(self.can_be_seen, self._meeting(conditions, filter(is_it, self.listed))))
        return found or (self._meeting(conditions, filter(is_it, self.read_by_ocr)) if with_ocr else [])

    def _meeting(self, conditions: list[Callable[[Match], bool]], elements: Iterable[Match]) -> list[Match]:
        """Keep those that meet the conditions. Of two views that lie one within the other, keep the inner."""
        found = [element for element in elements if all(holds(element) for holds in conditions)]
        outer = {above for element in found if element.node for above in element.node.ancestors()}
        return in_reading_order([element for element in found if element.node not in outer])

    def _anchors(self, target: Target, relation: Relation) -> list[Match]:
        """Return what the other side of a relation names. Words name a label; "Cocoa" is not "Cocoa powder"."""
        hidden, self.hidden = self.hidden, []
        if isinstance(target, Selector):
            anchors = self._selected(target)
        else:
            anchors = self._labelled(target) or self._described(parse(target, self._labels), target, whole=True)
        self.hidden = hidden
        return [self._holder(anchor) for anchor in anchors] if relation == "inside" else anchors

    def _labelled(self, label: str) -> list[Match]:
        """Return the elements with this label, or else with this label and a value, as in "Total: $7.00"."""

        def is_it_with_a_value(element: Match) -> bool:
            lines = (line for text in texts_of(element) for line in text.splitlines())
            return any(compact(label) in (compact(line), compact(without_values(line, ""))) for line in lines)

        return self._selected(Selector(text=label)) or self._find(is_it_with_a_value, [])

    def _showing(self, words: str, conditions: list[Callable[[Match], bool]]) -> list[Match]:
        """Return the elements whose text has these words, as `expect` finds them."""

        def has_them(element: Match) -> bool:
            return any(holds_phrase(text, words, element.node is None, affirmed=True) for text in texts_of(element))

        return self._find(has_them, conditions)

    def _described(self, asked: Description, written: str, whole: bool = False) -> list[Match]:
        """Return what a description names by its words and relations. One with looks or order goes to the grounder."""
        relations = asked.relations
        sides = {relation.side for relation in relations}
        if sides & {"before", "after"} or ("within" in sides and "inside" not in split_words(written)):
            return []  # most often plain prose, as in "Pay after delivery" and "2 found for tea"
        are_plain = (it.side in _SIDES and _is_plain(it.anchor) and not it.anchor.relations for it in relations)
        if not (_is_plain(asked) and all(are_plain)):
            if any(_is_a_name(it) and not _is_plain(it) for it in (asked, *(it.anchor for it in relations))):
                return []  # "green tea" and "first class" are labels, which this screen does not have
            match = self._grounder.locate(self._screen, written).match
            label = asked.label or (asked.phrase if has_digits(asked.phrase) or _is_a_name(asked) else "")
            return [match] if match and (not label or holds_phrase(match.label, label)) else []
        conditions = [
            self._lying(side, self._anchors(anchor.written, side) or self._anchors(anchor.phrase, side))
            for side, anchor in ((_SIDES[relation.side], relation.anchor) for relation in relations)
        ]
        for words in filter(None, dict.fromkeys((asked.written, asked.phrase))):
            if found := self._meeting(conditions, self._labelled(words)) if whole else self._showing(words, conditions):
                return found
        return []

    def _holder(self, anchor: Match) -> Match:
        """Return what "inside" a bare label means: the nearest view around it that holds something else."""
        if anchor.node is None or anchor.node.children:
            return anchor
        others = [it.node for it in self.listed if it.node and it.label and not is_same(it, anchor)]
        holder = next((up for up in anchor.node.ancestors() if any(is_within(node, up) for node in others)), None)
        is_a_page = holder is None or holder.box.iou(holder.window.box) > 0.8
        return anchor if holder is None or is_a_page else replace(anchor, box=holder.box, node=holder)

    def _is_picture_of(self, picture: Match, selector: Selector) -> bool:
        """Whether an element at the picture's place has the selector's id and text, if it gives any."""
        if not (has_an_id(selector) or has_words(selector)):
            return True
        there = self._find(
            lambda it: has_identity(it, selector), [lambda it: it.box.intersection(picture.box).area > 0]
        )
        return bool(there)


def names_text(grounder: Grounder, screen: Screen, target: Target, text: str) -> bool:
    """Whether a target names this text, which is on the screen or in a toast."""
    if names_words(target, text, loose_spacing=not screen.hierarchy.has_usable_tree):
        return True
    elements = Elements(grounder, screen)
    named = elements.named(target) if isinstance(target, Selector) else elements.related(target)
    return any(compact(text) == compact(said) for element in named for said in (text_in(element), *texts_of(element)))


def _is_plain(asked: Description) -> bool:
    """Whether it names its target by words, and not by looks, order or a region of the screen."""
    return bool(asked.phrase) and asked.role != "icon" and replace(asked, relations=[], role=None, article=False).bare


def _is_a_name(asked: Description) -> bool:
    """Whether a description is bare words, and so a label: it has no article, role or quotes."""
    return has_letters(asked.phrase) and not (asked.article or asked.role or asked.label)


def _label(node: Node) -> str:
    return text_of(node) or node.description or node.hint
