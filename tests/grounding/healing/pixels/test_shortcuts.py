import cv2
import numpy as np
import pytest

from devices.screen import Screen
from grounding.healing.pixels.likeness import Likeness
from grounding.healing.pixels.search import Placement
from grounding.perception.frame import Frame
from grounding.perception.frame_geometry import Rect
from grounding.perception.image_tools import outlines_across


def lettered(text, ripple):
    ground = 70 + ripple * np.sin(np.arange(480) / 3) * np.ones((480, 1))
    ink = cv2.putText(np.zeros((480, 480), np.uint8), text, (200, 240), cv2.FONT_HERSHEY_SIMPLEX, 0.6, 255, 1)
    return Frame(Screen(cv2.imencode(".png", np.maximum(ground.astype(np.uint8), ink))[1].tobytes()))


@pytest.mark.parametrize(("text", "is_same"), [("Stage 6", True), ("Stage 8", False)])
def test_text_is_compared_apart_from_its_ground(text, is_same):
    likeness = Likeness(lettered("Stage 6", 0), Rect(196, 224, 280, 246), lettered(text, 50), Placement(1, 0, 0))
    assert not likeness.same_strokes
    assert likeness.same_text == is_same


@pytest.mark.parametrize("share", [0.3, 0.5, 0.8])
def test_no_outline_across_a_column_is_lost_with_the_specks(share):
    def across(outlines):
        return sorted(each.tolist() for each in outlines if each[..., 0].min() < 40 < each[..., 0].max())

    is_even = np.random.default_rng(1).random((60, 80)) < share
    every, _ = cv2.findContours(is_even.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    assert across(outlines_across(is_even, 40)) == across(every)
