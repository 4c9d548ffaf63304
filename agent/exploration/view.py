"""A screen's controls with the face that the app's map knows it by."""

from __future__ import annotations

from dataclasses import dataclass

from agent.exploration.faces import face_of
from grounding.perception.controls import Control as Item
from grounding.perception.controls import Controls
from grounding.perception.screen_model import ScreenModel
from tasks.memory.maps import Face

__all__ = ["Item", "View", "read_scene"]


@dataclass(frozen=True)
class View(Controls):
    face: Face


def read_scene(screen_model: ScreenModel) -> View:
    return View(**vars(screen_model.controls), face=face_of(screen_model))
