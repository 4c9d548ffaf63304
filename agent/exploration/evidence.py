"""Decides whether a screen is the goal. A control that only leads there is no evidence of having arrived."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from agent.exploration.goal import TELLING, Goal, Scores, Words
from agent.exploration.safe_to_tap import is_option
from agent.interaction.pickers import shows_picker
from grounding.models.encoder import encoder
from grounding.perception.controls import Control, Controls
from grounding.text.comparison import NEAR, contradicts, mentions

_ENOUGH = 0.72  # of a goal's words: three in four
_ALL = 0.85  # all but the idle ones
_LEAST_SHARE = 0.08
_LONGEST_ROW = 60  # more is prose, which may speak of anything
_SHORTEST_STEM = 4
_MENU = re.compile(r"menu|菜单", re.IGNORECASE)
_A_NUMBER = re.compile(r"\bhow (?:much|many|long|far|old)\b|\b(?:price|cost|number)\b|多少|多久|价格", re.IGNORECASE)
_NONE = re.compile(r"(?:^|[\s:：(])0(?![\d.,:])|\b(?:no|none|nothing|empty)\b|没有|暂无|为空", re.IGNORECASE)


@dataclass(frozen=True)
class Evidence:
    strength: float
    sure: bool  # looking on would find nothing better
    quote: str
    row: str | None = None  # the key of what has to be in view
    leads: tuple[str, ...] = ()  # the keys of controls that may lead to something better


def weigh(controls: Controls, trail: list[Control], goal: Goal) -> Evidence | None:
    """The evidence that this screen is the goal, or None. `trail` is the controls that led here."""
    words, heading = goal.words, headings(controls, trail)
    named = words.said_by(heading)
    rows = {
        item: said
        for item in controls.items
        if words.share(said := _shown_by(item, controls, trail, goal)) > _LEAST_SHARE and not _denies(item, goal)
    }
    ids = _ids(controls, words)
    around = words.said_by([*way_here(controls, trail), *ids])
    ranked = sorted(rows, key=lambda item: -words.share(rows[item] * (1 - 0.7 * np.maximum(named, around))))
    is_named = _is_named(words, named, heading)
    by_name = is_named or any(_is_a_kind_of(title, words) for title in controls.titles)
    if not (by_name or (ranked and _is_answer(ranked[0], rows[ranked[0]], around, goal))):
        return None

    is_counted = any(re.search(r"\d", text) for item in controls.items for text in item.texts)
    if goal.reads and _A_NUMBER.search(words.text) and not is_counted:
        return None

    # Words strewn over the rows of a screen that goes by another name are chance.
    shown = np.max([named, *(rows[item] for item in (ranked if by_name else ranked[:1]))], axis=0)
    found = np.maximum(shown, around)
    telling = words.weights >= TELLING
    is_head = np.array([term.text == words.head for term in words.terms])
    # Prose, the way here and any row may back up the lesser words. What the goal is has to be named outright.
    outright = [named, words.said_by(ids), *(rows[item] for item in ranked if _is_about(item, goal))]
    passages = (item for item in controls.items if item.role == "text" and by_name and not _denies(item, goal))
    prose = words.said_by(text for item in passages for text in item.texts)
    found = np.where(is_head, np.minimum(found, np.max(outright, axis=0)), np.maximum(found, prose))
    unsaid = [term.text for term, lacks in zip(words.terms, telling & (found < 1), strict=True) if lacks]
    if any(mentions(name, word) for name in words.names for word in unsaid):
        return None
    if unsaid and not (by_name and words.head not in unsaid and telling.sum() > 2 * len(unsaid)):
        return None
    if words.share(found) < _ENOUGH or _is_another(words, found, named, heading, controls):
        return None

    is_plain = is_named or (not by_name and (goal.reads or ranked[0].role == "toggle"))
    held = np.max([named, *(said for item, said in rows.items() if item.role in ("field", "toggle"))], axis=0)
    return Evidence(
        words.share(found) + 0.3 * words.share(named) + 0.1 * goal.reason.share_in(*heading),
        is_plain and words.share(found) >= _ALL and not unsaid,
        _quoted(controls, trail, ranked[:2]) + "".join(f'; it does not mention "{word}"' for word in unsaid),
        None if by_name else ranked[0].key,
        tuple(item.key for item in controls.items if _may_lead_on(item, controls, words, held)),
    )


def headings(controls: Controls, trail: list[Control]) -> list[str]:
    """What the screen is called: by itself, by the control that opened it, and by its looks."""
    opener = trail[-1] if trail else None
    return [*controls.titles, *controls.tabs, *(_names(opener) if opener else []), *_screen_types(controls, opener)]


def way_here(controls: Controls, trail: list[Control]) -> list[str]:
    """The names of the controls that led here, without tabs that were only passed through."""
    offered = {item.key for item in controls.items if item.role == "link" and item.texts}
    passed = [name for item in trail if item.key not in offered for name in _names(item)]
    return [*passed, *(text for item in trail[-1:] for text in item.texts if len(text) <= _LONGEST_ROW)]


def _names(control: Control) -> list[str]:
    """What a control is called. Its id counts only if its own words do not name it."""
    if control.role == "chooser" or not control.texts or (control.shows_a_number and len(control.texts) == 1):
        return control.wording
    return list(filter(None, [control.label, control.row, control.icon]))


def _screen_types(controls: Controls, opener: Control | None) -> list[str]:
    kinds = " ".join(node.kind for node in controls.screen.hierarchy.app_nodes)
    field = controls.screen.hierarchy.focused_field
    searching = field and re.search("(?i)search|query|搜", f"{field.id_name} {field.label}")
    is_type = {
        "calendar date picker": bool(re.search("DatePicker|CalendarView", kinds)) or shows_picker(controls.screen),
        "clock time picker": "TimePicker" in kinds,
        "search": bool(searching),
        "sign in": sum(node.password for node in controls.screen.nodes) == 1
        and any(item.is_button and Words("sign in").are_all_in(item.label) for item in controls.items),
        "list picker dropdown menu": sum(is_option(item, controls, opener) for item in controls.items) > 1,
        "menu": controls.in_pop_up and not controls.titles,
        "side menu, drawer": any(item.in_drawer for item in controls.items),
    }
    return [words for words, holds in is_type.items() if holds]


def _ids(controls: Controls, words: Words) -> list[str]:
    """The ids of the large layouts, as words. They often name a screen whose texts do not.

    Programmers cut words short, as in "config_list", so the goal's words that begin with one of those are added.
    """
    layouts = (node for node in controls.screen.hierarchy.app_nodes if node.children and not node.clickable)
    ids = {node.id_name.replace("_", " ") for node in layouts if node.box.area > 200_000 and node.id_name}
    starts = tuple(word for name in ids for word in name.lower().split() if len(word) >= _SHORTEST_STEM)
    return [*ids, *(term.text for term in words.terms if _is_short_for(starts, term.text))]


def _is_short_for(starts: tuple[str, ...], word: str) -> bool:
    """Whether a word begins so and means much the same, unlike "mainland" and "main"."""
    cut = [start for start in starts if word.startswith(start) and word != start]
    return any(float(np.dot(*encoder().encode([start, word]))) >= NEAR for start in cut)


def _shown_by(item: Control, controls: Controls, trail: list[Control], goal: Goal) -> Scores:
    words, opener = goal.words, trail[-1] if trail else None
    texts = [text for text in item.texts if len(text) <= _LONGEST_ROW]
    is_value = item.shows_a_number and item.role in ("text", "link")
    if item.role == "text" or is_value:
        return words.said_by([*texts, *([item.parts[0].sort, item.identifier] if is_value and goal.reads else [])])
    if item.role != "link":
        return words.said_by([*texts, item.parts[0].caption])
    if is_option(item, controls, opener) or (controls.in_pop_up and not controls.titles and _MENU.search(words.text)):
        return words.said_by(texts[:1])
    has_value = sum(bool(part.text) for part in item.parts) > 1
    return words.said_by(texts if goal.reads and has_value and words.share_in(item.label) > 0.2 else [])


def _denies(item: Control, goal: Goal) -> bool:
    """Whether a text says that there is none of something. That answers a question, and shows nothing else."""
    is_asked = goal.reads or _NONE.search(goal.words.text)
    return not is_asked and item.role == "text" and bool(_NONE.search(item.label))


def _is_named(words: Words, named: Scores, heading: list[str]) -> bool:
    """Whether a name of the screen has a key word of the goal, and is not mostly about something else."""
    telling = words.weights >= min(TELLING, words.weights.max())
    fitting = [name for name in heading if (words.said_by([name]) * telling).max() == 1]
    return any(
        Words(name).share_in(words.text) > 0.5
        or words.share_in(name) < 0.5 < words.share(named)
        or _is_screen_type(name)
        for name in fitting
    )


def _is_a_kind_of(title: str, words: Words) -> bool:
    """Whether a title only narrows the goal, as "Email signature" does a signature, or lists it with something else."""
    parts = [Words(part) for part in re.split(r" and | & |[与和及]", title) if part]
    narrowing = (
        part for part in parts if part.head and not any(t.is_action or "new" in t.senses for t in part.terms[:-1])
    )
    return any(words.are_all_in(part.text) and Words(part.head or "").share_in(words.text) == 1 for part in narrowing)


def _is_screen_type(name: str) -> bool:
    return name.endswith("picker")


def _is_answer(row: Control, said: Scores, around: Scores, goal: Goal) -> bool:
    """Whether one row has most of the goal's words that the way here lacks."""
    words = goal.words
    if words.is_vague or words.share(said) < 0.45 * (1 - words.share(around)) or (said * words.weights).max() < TELLING:
        return False
    return _is_about(row, goal)


def _is_about(row: Control, goal: Goal) -> bool:
    """Whether a row is about the goal, rather than only using a word of it, as "34 Reviews" does."""
    if goal.reads and row.role != "toggle":
        return True
    return not row.shows_a_number and any(Words(name).share_in(goal.words.text) > 0.5 for name in row.texts[:2])


def _is_another(words: Words, found: Scores, named: Scores, heading: list[str], controls: Controls) -> bool:
    """Whether this is a similar but wrong screen: "End" for the start, item 12 for 13, or it links to the goal."""
    for index, term in enumerate(words.terms):
        if words.weights[index] < 0.4:
            continue
        if contradicts(term.text, controls.name) or (
            named[index] < 1 and any(contradicts(term.text, n) for n in heading)
        ):
            return True
        if found[index] < 1 and (
            term.is_number
            or any(words.said_by(item.texts[:1])[index] == 1 for item in controls.items if item.role == "link")
        ):
            return True
    return False


def _may_lead_on(item: Control, controls: Controls, words: Words, held: Scores) -> bool:
    """Whether a control has more of the goal's words than the screen's name, or is a dialog's way on."""
    if item.role not in ("link", "chooser") or item.label in controls.tabs:
        return False
    said = words.said_by(item.texts[:1])
    return bool((words.weights * (said if controls.in_pop_up else said - held)).max() >= 0.4)


def _quoted(controls: Controls, trail: list[Control], rows: list[Control]) -> str:
    where = f'the screen "{" / ".join([*controls.titles[:1], *controls.tabs])}"' if controls.name else "the screen"
    way = f", reached by {' > '.join(item.label for item in trail)}," if trail else ""
    others = [item for item in controls.items if item.texts and item.label != controls.name and item.parts[0].text]
    told = [item for item in rows if item.label != controls.name] or others[:3]
    return f"{where}{way} shows " + (", ".join(f'"{_with_value(item, controls)}"' for item in told) or "no other text")


def _with_value(item: Control, controls: Controls) -> str:
    """A control's label with its value, which is in the control or is the next text."""
    texts = item.texts[:2]
    if item.role == "toggle":
        texts = [item.label, {True: "on", False: "off", None: "in a state that cannot be read"}[item.is_on]]
    elif item.role == "text" and not item.shows_a_number:
        texts += [
            o.label
            for o in controls.items[controls.items.index(item) + 1 :][:1]
            if o.role == "text" and re.search(r"\d", o.label)
        ]
    return ": ".join(text[:_LONGEST_ROW] for text in texts)
