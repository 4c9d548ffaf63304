"""Finds widgets in a screenshot, with their role and state: switches, checkboxes, buttons, fields and sliders."""

from grounding.perception.widgets.reading import SURE, Widget, may_be_on_a_toggle, read_widgets

__all__ = ["SURE", "Widget", "may_be_on_a_toggle", "read_widgets"]
