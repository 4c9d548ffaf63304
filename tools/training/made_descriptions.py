"""Make descriptions from a screen's tree, where the right answer is known without a labeller.

They teach the ranker what labelled cases are too few for: roles, regions, neighbours, order, and above all, near misses
that have to be refused.
"""

import random
import re
from collections.abc import Iterator
from itertools import pairwise

from devices.geometry import Box
from grounding.description.grammar import COLOURS, ORDINAL_WORDS
from grounding.perception.candidates import Candidate, side_by_side
from grounding.perception.icons.concepts import Concept, concepts
from grounding.perception.screen_model import ScreenModel
from grounding.ranking.decision import is_on_top
from grounding.ranking.layout import in_order
from grounding.text.comparison import similarity
from grounding.text.words import compact, has_han, words

Made = tuple[str, Box | None]  # a description, and where its answer is

_NOUNS = {
    "field": ["field", "box", "input", "text field"],
    "toggle": ["switch", "toggle", "checkbox"],
    "slider": ["slider"],
    "icon": ["icon", "icon", "button", "symbol"],
    "picture": ["picture", "image", "thumbnail"],
}
_CATEGORIES = ["product", "contact", "city", "song", "category", "one"]
_SIDES = {
    "left": ["left of", "to the left of", "before", "next to"],
    "right": ["right of", "to the right of", "after", "next to", "beside"],
    "above": ["above", "above", "before"],
    "below": ["below", "under", "after"],
}


class Describer:
    """Each public method yields every description of its kind that the screen allows."""

    def __init__(self, screen_model: ScreenModel, chance: random.Random) -> None:
        self._model, self._chance = screen_model, chance
        self._things = in_order([c for c in screen_model.in_tree if is_on_top(c, screen_model)])
        self._texts = [c for c in self._things if c.kind == "text" and re.fullmatch(r"[^\W\d_][^\"\n]{1,40}", c.text)]
        self._unique = [c for c in self._texts if len(self._saying(c.text)) == 1]

    def labels(self) -> Iterator[Made]:
        for text in self._texts:
            controls = [c for c in self._saying(text.text) if c.control]
            if text in self._unique or controls == [text]:
                yield self._called(text.text, self._noun(text)), text.place.union(text.box)

    def typos(self) -> Iterator[Made]:
        for text in (c for c in self._unique if c.control):
            if word := re.search("[a-z]{7,}", text.text):
                lost = self._chance.randrange(word.start() + 1, word.end() - 1)
                yield text.text[:lost] + text.text[lost + 1 :], text.place

    def captions(self) -> Iterator[Made]:
        named = [(c, c.caption or next(iter(c.names), c.text)) for c in self._things if c.kind in _NOUNS]
        for thing, name in named:
            if thing.kind in ("field", "toggle", "slider") and 1 < len(name) < 40 and len(self._saying(name)) < 3:
                yield self._called(name, self._noun(thing), with_noun=True), thing.place

    def icons(self) -> Iterator[Made]:
        known = {c: concept for c in self._things if c.kind == "icon" and (concept := _concept_of(c))}
        for icon, concept in known.items():
            if list(known.values()).count(concept) == 1:
                word = self._chance.choice([concept.name, *concept.words])
                forms = ["{}", "{}图标", "{}按钮"] if has_han(word) else ["{}", "{} icon", "the {} icon", "{} button"]
                yield self._chance.choice(forms).format(word), icon.place

    def neighbours(self) -> Iterator[Made]:
        for anchor in self._unique:
            for side, links in _SIDES.items():
                lined_up = sorted((c for c in self._things if _lies(c, side, anchor)), key=lambda c: _gap(c, anchor))
                target = next((c for c in lined_up if c.kind != "text" or c.group != anchor.group), None)
                if target and target.kind != "area" and _gap(target, anchor) < (150 if side in "above below" else 1000):
                    link = self._chance.choice(links)
                    rivals = [c for c in self._things if c.kind == target.kind and side_by_side(c.box, anchor.box)]
                    if link in ("next to", "beside") and len(set(rivals) - {anchor}) > 1:
                        link = links[0]
                    if link in ("before", "after") and side in "above below" and len(rivals) > 1:
                        link = side
                    yield f"{self._name(target)} {link} {self._spelt(anchor.text)}", target.place

    def rows(self) -> Iterator[Made]:
        """A switch or a repeated button by its row. That includes the rows that have none."""
        repeated = [c for c in self._things if c.kind == "toggle" or (c.control and len(self._saying(c.text)) > 1)]
        for sample in repeated[:1] + repeated[-1:]:
            twins = [c for c in repeated if c.kind == sample.kind and (c.kind == "toggle" or c.text == sample.text)]
            for anchor in self._unique:
                beside = [c for c in twins if side_by_side(c.place, anchor.box) or c.group == anchor.group]
                is_far = all(_gap(c, anchor, across=False) > 25 for c in twins)
                form = self._chance.choice(["{} next to {}", "{} next to {}", "{} in the {} row", "{} for {}"])
                if len(beside) == 1 or (not beside and is_far):
                    yield form.format(self._name(sample), self._spelt(anchor.text)), beside[0].place if beside else None
        for toggle in (c for c in self._things if c.kind == "toggle" and len(c.text) > 3):
            yield f"the {self._noun(toggle)} next to {toggle.text}", toggle.place

    def betweens(self) -> Iterator[Made]:
        for first, middle, last in zip(self._texts, self._texts[1:], self._texts[2:], strict=False):
            if {first, last} <= set(self._unique) and _are_a_series([first, middle, last]):
                noun = self._chance.choice(["item", "tab" if side_by_side(first.box, last.box) else "row"])
                yield f"the {noun} between {first.text} and {last.text}", middle.place

    def orders(self) -> Iterator[Made]:
        for noun, series, is_whole in self._series():
            index = self._chance.randrange(min(len(series), 6))
            yield f"the {ORDINAL_WORDS[index]} {noun}", series[index].place
            if side_by_side(series[0].place, series[-1].place):
                yield f"the rightmost {noun}", series[-1].place
                yield f"the {ORDINAL_WORDS[index]} {noun} from the right", series[-1 - index].place
            else:
                yield f"the last {noun}", series[-1].place
            if is_whole and len(series) < len(ORDINAL_WORDS):
                yield f"the {ORDINAL_WORDS[len(series)]} {noun}", None

    def ends(self) -> Iterator[Made]:
        for noun, series, _ in self._series():
            is_a_row = side_by_side(series[0].place, series[-1].place)
            first, last = (["left", "leftmost"], ["right", "rightmost"]) if is_a_row else (["top"], ["bottom"])
            if is_a_row or " at the " not in noun:
                yield f"the {self._chance.choice(first)} {noun}", series[0].place
                yield f"the {self._chance.choice(last)} {noun}", series[-1].place
            if len(series) in (3, 5):
                yield f"the middle {noun}", series[len(series) // 2].place

    def successors(self) -> Iterator[Made]:
        """The next or the previous of a series, by the words of its neighbour."""
        for noun, series, _ in self._series():
            is_a_row = side_by_side(series[0].place, series[-1].place)
            for one, other in pairwise(series):
                anchor, target, side = self._chance.choice([(one, other, "below"), (other, one, "above")])
                link = self._chance.choice(
                    _SIDES[{"below": "right", "above": "left"}[side]][:3] if is_a_row else _SIDES[side]
                )
                name = anchor.text or anchor.caption or next(iter(anchor.other_texts), "")
                if any(text.text == name for text in self._unique) or (name and len(self._saying(name)) == 1):
                    yield (
                        f"the {noun.partition(' at the ')[0].removesuffix(' in the list')} {link} {name}",
                        target.place,
                    )

    def grids(self) -> Iterator[Made]:
        for _, series, _ in self._series():
            tops = sorted({round(c.place.y1) for c in series})
            rows = [[c for c in series if round(c.place.y1) == top] for top in tops]
            if 1 < len(rows) < 8 and 1 < len(rows[0]) == len(rows[1]) < 8:
                row = self._chance.randrange(len(rows) + 1)
                column = self._chance.randrange(len(rows[row % len(rows)]))
                box = rows[row][column].place if row < len(rows) else None
                yield f"the {ORDINAL_WORDS[column]} item in the {ORDINAL_WORDS[row]} row", box

    def corners(self) -> Iterator[Made]:
        for corner, x, y in (
            ("top left", 0, 0),
            ("top right", 1000, 0),
            ("bottom left", 0, 1000),
            ("bottom right", 1000, 1000),
        ):
            controls = [c for c in self._things if c.control and c.control.width < 600]
            away = {c: abs(c.point.x - x) + 2 * abs(c.point.y - y) for c in controls}
            if away and away[nearest := min(away, key=away.get)] < 500:
                form = self._chance.choice(["the {} at the {}", "{1} {0}", "{} in the {} corner"])
                yield form.format("icon" if nearest.kind == "icon" else "button", corner), nearest.place

    def regions(self) -> Iterator[Made]:
        for text in (c for c in self._unique if abs(c.point.y - 500) > 250):
            near, far = ("top", "bottom") if text.point.y < 500 else ("bottom", "top")
            name = f"the {self._spelt(text.text)} {self._noun(text)}"
            yield self._chance.choice([(f"{name} at the {near}", text.place), (f"{name} at the {far}", None)])

    def colours(self) -> Iterator[Made]:
        probe = self._model.probe
        buttons = [c for c in self._things if probe and c.control == c.box and c.kind == "text"]
        for colour in ("red", "green", "blue", "orange") if buttons else ():
            shares = sorted((probe.colour_share(c.box, colour), c.box) for c in self._things)
            best = max(buttons, key=lambda c: probe.colour_share(c.box, colour))
            if shares[-1][0] < 0.05:
                yield f"the {colour} button", None
            elif probe.colour_share(best.box, colour) > 0.9 and sum(share > 0.5 for share, _ in shares) == 1:
                yield f"the {colour} button", best.box
        for button in (c for c in buttons if c in self._unique):
            colour = max(COLOURS, key=lambda name: probe.colour_share(button.box, name))
            yield f"the {colour} {self._spelt(button.text)} button", button.box

    def near_misses(self, other_labels: list[str]) -> Iterator[Made]:
        """Labels of other screens that share a word with one of this screen, and labels with one word changed."""
        shown = [label for c in self._model.in_front for label in c.labels]
        spare = [word for label in other_labels for word in label.split() if len(word) > 3 and word.isascii()]
        for text in self._chance.sample(self._texts, min(4, len(self._texts))):
            own = {word for word in words(text.text) if len(word) > 3 or has_han(word)}
            labels = [label for label in other_labels if not own.isdisjoint(words(label))]
            parts = text.text.split()
            if has_han(text.text) and not labels:
                labels = [label for label in other_labels if has_han(label)]
            if len(parts) > 1:
                parts[self._chance.randrange(len(parts))] = self._chance.choice(spare).lower()
                labels = [*self._chance.sample(labels, min(2, len(labels))), " ".join(parts)]
            label = self._chance.choice(labels or other_labels)
            if all(similarity(label, each) < 0.85 and compact(label) not in compact(each) for each in shown):
                captioned = next((c for c in self._things if c.caption == text.text and c.kind != "icon"), text)
                yield self._called(label, self._noun(captioned), is_absent=True), None

    def missing_things(self, other_labels: list[str]) -> Iterator[Made]:
        kinds = {c.kind for c in self._model.in_front}
        for kind in sorted({"field", "toggle", "slider"} - kinds):
            yield f"the {self._chance.choice(_NOUNS[kind])}", None
        label = self._chance.choice(other_labels)
        if self._things and all(similarity(label, each) < 0.5 for c in self._things for each in c.labels):
            link = self._chance.choice([link for links in _SIDES.values() for link in links])
            yield f"{self._name(self._chance.choice(self._things))} {link} {self._spelt(label)}", None

    def all_labels(self) -> list[str]:
        return [text.text for text in self._texts if text.control]

    def _series(self) -> Iterator[tuple[str, list[Candidate], bool]]:
        """Yield what may be counted: its noun, its members, and whether nothing else could be meant."""
        for kind in ("field", "toggle"):
            if len(series := [c for c in self._things if c.kind == kind]) > 1:
                yield self._noun(series[0]), series, True
        pictures = [c for c in self._things if c.kind == "picture" and c.box.area < 300_000]
        if len(pictures) > 1:
            yield self._noun(pictures[0]), pictures, False
        for label in dict.fromkeys(c.text for c in self._texts if c.control):
            if len(series := self._saying(label)) > 1 and all(c.control for c in series):
                yield f"{label} button", series, True
        buttons = [c for c in self._things if c.kind == "text" and c.node.kind.endswith("Button")]
        if len(buttons) > 1 and _are_a_series(buttons):
            yield "button", buttons, False
        siblings: dict[object, dict[Box, Candidate]] = {}
        for thing in (c for c in self._things if c.control):
            view = [node for node in (thing.node, *thing.node.ancestors()) if node.box == thing.control][-1:]
            siblings.setdefault(view[0].parent if view else None, {}).setdefault(thing.group, thing)
        lists = [[*each.values()] for each in siblings.values() if len(each) > 2 and _are_a_series([*each.values()])]
        largest = max(lists, key=lambda series: sum(c.place.area for c in series), default=None)
        for series in lists:
            if side_by_side(series[0].place, series[-1].place):
                where = "at the bottom" if series[0].point.y > 850 else "at the top" if series[0].point.y < 200 else ""
                if where and sum(c.place.width for c in series) > 800:
                    yield f"tab {where}", series, False
                elif where and all(c.kind == "icon" for c in series):
                    yield f"icon {where}", series, False
            elif series is largest:
                yield (
                    self._chance.choice(
                        ["item", "option", "row", "result", "item in the list", *_CATEGORIES[:3], "entry", "setting"]
                    ),
                    series,
                    False,
                )

    def _saying(self, label: str) -> list[Candidate]:
        saying = {c.group: c for c in reversed(self._things) if label and compact(label) in map(compact, c.labels)}
        return list(reversed(saying.values()))

    def _noun(self, thing: Candidate) -> str:
        if thing.kind in _NOUNS:
            return self._chance.choice(_NOUNS[thing.kind])
        if thing.control is None:
            return self._chance.choice(["text", "text", "label", "heading"])
        is_a_row = thing.control.width > 900 or bool(thing.other_texts)
        return self._chance.choice(["row", "item", "option"] if is_a_row else ["button", "button", "option"])

    def _name(self, thing: Candidate) -> str:
        """Call a thing by its label or its icon if it has twins, and otherwise by what it is."""
        if thing.kind == "text" and len(self._saying(thing.text)) > 1:
            return self._chance.choice([thing.text, f"the {thing.text} button"])
        if thing.kind == "text" and thing.control and self._chance.random() < 0.15:
            return f"the {self._chance.choice(_CATEGORIES)}"
        concept = thing.kind == "icon" and self._chance.random() < 0.6 and _concept_of(thing)
        return f"the {concept.name} icon" if concept else f"the {self._noun(thing)}"

    def _spelt(self, label: str) -> str:
        return self._chance.choice([label, label, label.lower(), label.lower(), f'"{label}"'])

    def _called(self, label: str, noun: str, with_noun: bool = False, is_absent: bool = False) -> str:
        if has_han(label):
            ending = (
                "输入框"
                if noun in _NOUNS["field"]
                else "开关"
                if noun in _NOUNS["toggle"]
                else "按钮" * (noun == "button")
            )
            return label + ending
        forms = ["the {} {}", "{} {}", "the {} {}", "the {1} for {0}" if with_noun else "{}"]
        if noun in ("row", "item", "text") and len(label.split()) > 2 and not is_absent and self._chance.random() < 0.5:
            return f"the {' '.join(label.split()[:2])} {noun}"
        return self._chance.choice(forms).format(self._spelt(label), noun)


def _concept_of(icon: Candidate) -> Concept | None:
    """Return the kind of icon that the tree's own words name. The icon model is not asked."""
    names = {name.lower() for name in icon.names}
    names.add(
        " ".join(w for w in icon.identifier.lower().split() if w not in ("btn", "button", "action", "iv", "icon"))
    )
    return next((concept for concept in concepts() if names & {concept.name, *concept.words}), None)


def _lies(thing: Candidate, side: str, anchor: Candidate) -> bool:
    ours, theirs = thing.box, anchor.box
    if side in ("left", "right"):
        return side_by_side(ours, theirs) and (ours.x2 <= theirs.x1 if side == "left" else ours.x1 >= theirs.x2)
    in_line = ours.x1 < theirs.center.x < ours.x2 or abs(ours.x1 - theirs.x1) < 10
    return in_line and (ours.y2 <= theirs.y1 if side == "above" else ours.y1 >= theirs.y2)


def _gap(one: Candidate, other: Candidate, across: bool = True) -> float:
    ours, theirs = one.box, other.box
    return max(ours.y1 - theirs.y2, theirs.y1 - ours.y2, across * max(ours.x1 - theirs.x2, theirs.x1 - ours.x2))


def _are_a_series(things: list[Candidate]) -> bool:
    first = things[0].place
    return all(c.control and abs(c.place.width - first.width) < 0.1 * first.width for c in things) and all(
        abs(c.place.height - first.height) < 0.6 * first.height for c in things
    )
