"""How likely a control is to lead to a goal."""

from __future__ import annotations

import numpy as np

from agent.exploration import lexicon
from agent.exploration.goal import Goal
from agent.exploration.safe_to_tap import tab_bar
from grounding.perception.controls import Control, Controls
from grounding.ranking.grounder import Grounder
from tasks.memory.maps import AppMap

LIKELY = 0.55  # more than any control gets that has nothing to do with the goal
_NARROWEST_ROW = 700
_FLATTENING = 4.0
_DISCOUNT_PER_STEP = 0.95
_WORTH_THE_WAY = 0.7  # of a goal's words, on a remembered screen


def priorities(links: list[Control], controls: Controls, goal: Goal, grounder: Grounder) -> list[float]:
    phrase = " ".join(filter(None, [goal.reason.text, goal.words.text, goal.value]))
    likeness = grounder.likeness(controls.screen, phrase, [part for link in links for part in link.parts])
    # Most labels on the way are far from the goal, so the odds are flattened to keep those apart.
    fits = [1 / (1 + np.exp(-max(likeness[part] for part in link.parts) / _FLATTENING)) for link in links]
    return [_by_words(link, goal) + 0.6 * fit + _by_kind(link, controls) for link, fit in zip(links, fits, strict=True)]


def remembered_ways(app_map: AppMap, goal: Goal) -> dict[tuple[int, str], float]:
    """For each control that leads towards a remembered screen that fits the goal, how well that screen fits."""
    worth: dict[int, float] = {}
    for number, signature in enumerate(app_map.screens):
        called = [signature.title, *(t.label for t in app_map.transitions if t.target == number)]
        named = goal.words.said_by(called)
        best_row = max(
            (goal.words.share(named.clip(goal.words.said_by([row]))) for row in signature.frame + signature.rows),
            default=0,
        )
        if best_row >= _WORTH_THE_WAY:
            worth[number] = best_row + 0.2 * goal.words.share(named)
    ways: dict[tuple[int, str], float] = {}
    while worth:
        further: dict[int, float] = {}
        for t in app_map.transitions:
            if worth.get(t.target, 0) > ways.get((t.source, t.control), 0):
                ways[t.source, t.control] = worth[t.target]
                further[t.source] = max(further.get(t.source, 0), _DISCOUNT_PER_STEP * worth[t.target])
        worth = further
    return ways


def _by_words(link: Control, goal: Goal) -> float:
    said = goal.words.said_by(link.wording)
    any_word = float((said * goal.words.weights).max(initial=0))
    hinted = float((goal.reason.said_by(link.wording) * goal.reason.weights).max(initial=0))
    usual = any(place.share_in(link.label) > 0.8 for place in goal.likely_places)
    return goal.words.share(said) + 0.35 * any_word + 0.3 * hinted + 0.35 * usual


def _by_kind(link: Control, controls: Controls) -> float:
    names = [link.label, link.icon] if link.texts else [link.icon, link.identifier]
    is_short = len(link.label) < 30
    if link in tab_bar(controls):
        return 0.45 + 0.1 * bool(lexicon.HUBS.search(link.label) or lexicon.MENUS.search(link.label))
    if is_short and any(lexicon.MENUS.search(name) for name in names) and not link.row:
        return 0.45
    if is_short and any(lexicon.HUBS.search(name) or lexicon.SKIPS.search(name) for name in names):
        return 0.35
    has_tools = any(other.row and link.box.contains(other.box.center) for other in controls.items)
    is_in_prose = link.is_on_a_web_page and link.scrolls and link.box.width < _NARROWEST_ROW
    if has_tools or is_in_prose or link.row or not is_short:
        return 0.0  # content, of which there is no end
    return 0.28 if link.in_drawer or not link.scrolls else 0.14
