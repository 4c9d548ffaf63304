import io
from argparse import Namespace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from devices.geometry import Point
from devices.screen import Screen
from grounding.outcomes.differences import Difference
from tools.benchmarks.verdicts import harmless, wrong
from tools.benchmarks.verdicts.__main__ import KINDS, report_mode
from tools.benchmarks.verdicts.cases import plant, texts_of
from tools.benchmarks.verdicts.painting import Draft
from tools.benchmarks.verdicts.places import font, has_font, text_places
from tools.benchmarks.verdicts.steps import Step

pytestmark = pytest.mark.skipif(not has_font(), reason="the font that texts are painted in is not installed")


def page(title, line, buttons, rows):
    picture = Image.new("RGB", (360, 640), "ivory")

    def text(words, top, kind="TextView"):
        ImageDraw.Draw(picture).text((30, top + 20), words, "navy", font(16), "lm")
        flags = f'package="app" enabled="true" clickable="{str(kind == "Button").lower()}"'
        return f'<node class="{kind}" text="{words}" {flags} bounds="[10,{top}][350,{top + 40}]"/>'

    views = [text(title, 30), text("Always here", 80), text(line, 120)]
    views += [text(words, 160 + 40 * number, "Button") for number, words in enumerate(buttons)]
    listed = "".join(text(words, 240 + 40 * number) for number, words in enumerate(rows))
    views.append(f'<node class="ListView" package="app" bounds="[0,240][360,360]">{listed}</node>')
    root = f'<node class="FrameLayout" package="app" bounds="[0,0][360,640]">{"".join(views)}</node>'
    picture.save(encoded := io.BytesIO(), "PNG")
    return Screen(encoded.getvalue(), f"<hierarchy>{root}</hierarchy>".encode())


@pytest.fixture(scope="module")
def step():
    before = page("Shop", "Pick something", ("Basket", "Offers"), ("Apples", "Pears", "Plums"))
    after = page("Basket", "Ready to go", ("Checkout", "Keep looking"), ("Bread", "Milk", "Eggs"))
    return Step("app", before, after, Point(500, 280))


def captured(side):
    screens = [draft.capture("9:41", 90) for draft in (side.before, side.after)]
    return [screen.image for screen in screens], [screen.xml for screen in screens], side.toast


def test_a_text_is_replaced_in_the_tree_and_the_picture_and_nowhere_else(step):
    (place,) = (place for place in text_places(step.after) if place.node.text == "Ready to go")
    real = Draft(step.after).capture("9:41", 90)
    planted = Draft(step.after).write(place, "$12.00", label="Total").capture("9:41", 90)
    assert {node.text for node in planted.nodes} ^ {node.text for node in real.nodes} == {
        "Ready to go",
        "Total",
        "$12.00",
    }
    changed = np.flatnonzero((np.abs(planted.pixels.astype(int) - real.pixels) > 40).any(axis=(1, 2)))
    assert 120 < changed.min() < changed.max() < 160
    # They are found again only if what is painted in their boxes has their shape.
    again = [found for found in text_places(planted) if found.node.text in ("Total", "$12.00")]
    assert len(again) == 2 and all(
        abs(found.letters - 16) <= 2 and found.colour[2] > 2 * found.colour[0] for found in again
    )


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_is_planted_and_changes_the_live_side(step, name):
    cases = list(plant(KINDS[name], [step], "dev", 2))
    assert cases
    for case in cases:
        (was, was_tree, was_toast), (now, now_tree, now_toast) = captured(case.recorded), captured(case.live)
        if name in ("nothing", "same_result"):
            assert (was, was_tree, was_toast) == (now, now_tree, now_toast)
        elif was_toast == now_toast:
            assert was != now and (was_tree != now_tree) == (name != "dead_highlight")


def test_the_halves_share_no_message_or_error():
    for group in ("messages", "errors", "foreign errors", "broken", "banners", "feed"):
        assert not [text for text in texts_of("dev")[group] if text in texts_of("test")[group]]


class FixedJudge:
    def __init__(self, fails):
        self.fails = fails

    def compare(self, *_):
        return [Difference(self.fails, "amount", "It differs.")]


@pytest.mark.parametrize("part", ["dev", "test"])
@pytest.mark.parametrize(("fails", "missed"), [(False, "wrong results caught"), (True, "harmless changes passed")])
def test_a_judge_that_always_says_the_same_misses_a_target(step, capsys, tmp_path, part, fails, missed):
    kinds = [wrong.amount.__name__, harmless.nothing.__name__]
    report_mode(FixedJudge(fails), [step], "tree", Namespace(part=part, kinds=kinds, sample=1, pictures=tmp_path))
    said = capsys.readouterr().out
    assert [line.split(" | ")[0] for line in said.splitlines() if "**no**" in line] == [f"tree: {missed}"]
    assert ("It differs." in said) == any(tmp_path.iterdir()) == (part == "dev")
