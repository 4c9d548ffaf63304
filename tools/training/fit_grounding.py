"""Fit the grounder's weights on labelled cases: python -m tools.training.fit_grounding CASES.jsonl

It writes grounding/ranking/weights.json.
Each case is a choice among the screen's controls and "not here", once with the tree and once from pixels.
The weights make the right choices most likely. They are held near a starting guess, because the cases are few.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import cycle, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from devices.screen import Screen
from grounding.ranking.grounder import Grounder, prepare
from grounding.ranking.scoring import WEIGHTS_FILE, Scorer, distinct
from tasks.cases import Case, read_cases

# A guess, then fitted to about 290 model-labelled descriptions of other screens and rounded.
START = {
    "base": -2.25,
    "purpose": 1.75,
    "words_found": 3.5,
    "label_explained": 1.0,
    "head_found": 0.0,
    "words_nearby": 2.25,
    "word_replaced": -2.5,
    "meaning": 2.75,
    "purpose_meaning": 0.25,
    "head_missing": -0.25,
    "other_label": -2.5,
    "anchor_missing": -3.0,
    "no_tree": 0.25,
    "icon": 1.0,
    "no_words": 9.0,
    "unlabelled": -2.25,
    "wrong_role": -5.25,
    "not_tappable": -2.5,
    "wrong_region": -6.0,
    "wrong_colour": -4.25,
    "less_prominent": -3.0,
    "farther": -4.5,
    "has_place": 1.5,
    "title": -2.5,
}
# The cases hold few purposes that are absent. These share a verb or a noun with common controls, but are asked of
# screens where they cannot be done. Model-written.
_ELSEWHERE = """
    delete this voice memo, add a new alarm, share my workout route, search the parking lots, close the garage door,
    change the ringtone, start the washing machine, edit the spreadsheet formula, download the boarding pass,
    lock my account, hide my phone number, copy the wifi password, block this email sender, refund my train ticket,
    save the recipe as a draft, create a new playlist, stop the stopwatch, 删除这条语音, 添加一个新闹钟,
    分享我的跑步路线, 修改来电铃声, 冻结我的账户, 查看水电费账单, 开始洗衣服, 下载登机牌, 屏蔽这个手机号
"""
_PULL = 0.5  # towards the start


class Example(NamedTuple):
    case: Case
    app: str
    screens: dict[str, Screen]  # by mode: "tree" and "pixels"


class Choice(NamedTuple):
    app: str
    evidence: np.ndarray  # a row for each control, then zeros for "not here"
    right: np.ndarray


def examples(path: Path) -> list[Example]:
    apps = [json.loads(line)["app"] for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    screens = {}
    found = []
    for case, app in zip(read_cases(path), apps, strict=True):
        if case.image not in screens:
            screen = case.load(path.parent)
            screens[case.image] = {"tree": screen, "pixels": screen.without_tree()}
        found.append(Example(case, app, screens[case.image]))
    return found


def _with_absent_purposes(cases: list[Example]) -> Iterator[Example]:
    purposes = cycle(purpose.strip() for purpose in _ELSEWHERE.split(","))
    for _, of_screen in groupby(cases, lambda example: example.case.image):
        *others, last = of_screen
        yield from (*others, last)
        yield last._replace(case=last.case.model_copy(update={"description": next(purposes), "box": None}))


def choices(grounder: Grounder, cases: list[Example]) -> list[Choice]:
    found = []
    for mode in ("tree", "pixels"):
        for case, app, screens in _with_absent_purposes(cases):
            screen_model = grounder.screen_model(screens[mode])
            asked, candidates = prepare(case.description, screen_model, with_pixels=True)
            scorer = Scorer(screen_model, candidates, grounder.meaning, START)
            ranked = scorer.visible(scorer.rank(asked))
            standing = distinct([scored for scored in ranked if not scored.ruled_out])
            rows = [[scored.evidence.get(name, 0) for name in START] for scored in standing] + [[0] * len(START)]
            right = [bool(case.box and case.box.contains(scored.candidate.point)) for scored in standing]
            # Where the target is no candidate at all, refusing is the best that can be done.
            found.append(Choice(app, np.array(rows), np.array([*right, not any(right)])))
    return found


def fit(training: list[Choice]) -> dict[str, float]:
    start = np.array(list(START.values()))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = _PULL * ((weights - start) ** 2).sum(), 2 * _PULL * (weights - start)
        for _, evidence, right in training:
            odds = evidence @ weights
            everything, wanted = logsumexp(odds), logsumexp(odds[right])
            total += everything - wanted
            slope += (np.exp(odds - everything) - right * np.exp(odds - wanted)) @ evidence
        return total, slope

    best = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(START, best, strict=True)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    fitted = json.dumps(fit(choices(Grounder(notify=print), examples(parser.parse_args().cases))), indent=2)
    WEIGHTS_FILE.write_text(fitted + "\n", encoding="utf-8")
    print(fitted)
