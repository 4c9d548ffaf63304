"""Works out what a person typed. The text is read from the field, and the keys fill in what no dump saw."""

from __future__ import annotations

from dataclasses import dataclass, field

from agent.collect.capture_buffer import Capture, CaptureBuffer
from devices.change import redrawn_share
from devices.geometry import Point
from devices.hierarchy import Hierarchy, Node
from devices.keyboard import box_row, same_field, typed_text
from devices.normalise import normalise
from devices.screen import Screen
from grounding.perception.layers import Layers

_LAG = 0.7
_SAME_KEYBOARD = 0.25  # of its area may differ: a pressed key, suggestions, capitals


def keyboard_under(captures: CaptureBuffer, point: Point, lifted: float, landed: float) -> Hierarchy | None:
    """The dump that shows the keyboard under a touch, if any. It may be a later one, as typing outruns dumps."""
    picture = captures.frame_at(landed - 0.05)
    before = [dump for dump in captures.dumps if dump.finished <= landed][-1:]
    for dump in before + [dump for dump in captures.dumps if dump.finished > landed][:2]:
        keyboard = dump.screen.hierarchy.keyboard
        if keyboard is None or not keyboard.box.contains(point):
            continue
        if picture.image is None:
            if dump.finished <= landed or dump.asked <= lifted:
                return dump.screen.hierarchy
        elif redrawn_share(picture, captures.frame_at(dump.asked), keyboard.box) < _SAME_KEYBOARD:
            return dump.screen.hierarchy
    return None


def on_unlisted_keyboard(captures: CaptureBuffer, point: Point, landed: float, under_way: bool) -> bool:
    """Whether a touch seems to be on a keyboard that no dump lists, such as a secure one. Its keys are not taps."""
    before = next((d for d in reversed(captures.dumps) if d.finished <= landed), captures.dumps[0]).screen.hierarchy
    after = next((d for d in captures.dumps if d.asked > landed + 0.1), captures.dumps[-1]).screen.hierarchy
    field, then = before.focused_field, after.focused_field
    if field is None or before.keyboard or point.y < max(500, field.box.y2):
        return False
    edited = then is not None and same_field(field, then) and then.text != field.text
    on_a_control = (hit := Layers(before).hit(point)) is not None and hit.control is not None
    return edited and (field.password or under_way) if on_a_control else edited or under_way or field.password


@dataclass
class Typing:
    began: float
    screen: Screen | None  # before the first key
    field_then: Node | None
    ended: float = 0
    keys: list[str] = field(default_factory=list)

    def press(self, label: str, lifted: float) -> None:
        self.keys.append(label)
        self.ended = lifted

    def result(self, dumps: list[Capture], until: float) -> tuple[str, bool]:
        """The typed text, and whether it is certain. `until` is the next touch, which may have cleared the field."""
        readings = [(dump, node) for dump in dumps if dump.finished > self.began and (node := self._field_in(dump))]
        spelt = self.spelt()
        if spelt and self.field_then and box_row(self.field_then):
            return spelt, True  # the field keeps only its own part of a code
        # A dump can lag behind the last key, which only the keys themselves can tell.
        since = self.ended + (0 if spelt is None else _LAG)
        settled = [node for dump, node in readings if dump.asked >= since and dump.finished <= until]
        if settled:
            return typed_text(settled[-1]), True
        earlier = [typed_text(node) for dump, node in readings if dump.finished <= until]
        seen = earlier[-1] if earlier else ""
        later = next(
            (typed_text(node) for dump, node in readings if dump.finished > until and dump.asked >= self.ended), ""
        )
        if later and (later.startswith(seen) if spelt is None else later.casefold() == spelt.casefold()):
            return later, True
        if spelt is not None and spelt.casefold().startswith(seen.casefold()):
            return seen + spelt[len(seen) :], True
        # The keys went through what the dump saw, and some of it was then deleted.
        for count, stage in reversed(list(enumerate(_stages(self._text_then, self.keys)))):
            if stage.casefold() == seen.casefold():
                return _stages(seen, self.keys[count:])[-1], True
        return seen, any(dump.asked >= self.ended and dump.finished <= until for dump, _ in readings)

    def spelt(self) -> str | None:
        """The text according to the keys alone. None if one of them is unknown."""
        stages = _stages(self._text_then, self.keys)
        return stages[-1] if stages else None

    @property
    def _text_then(self) -> str:
        return typed_text(self.field_then) if self.field_then else ""

    def _field_in(self, dump: Capture) -> Node | None:
        hierarchy = dump.screen.hierarchy
        if self.field_then is None:
            return hierarchy.focused_field
        same = [node for node in hierarchy.nodes if node.editable and same_field(self.field_then, node)]
        return next((node for node in same if node.focused), same[0] if len(same) == 1 else None)


def _stages(text: str, keys: list[str]) -> list[str]:
    """The text before each key and after the last. Empty when a key is unknown."""
    stages = [text]
    for key in keys:
        if normalise(key) in ("delete", "backspace", "删除"):
            text = text[:-1]
        elif len(key) == 1 or normalise(key) in ("space", "空格"):
            text += key if len(key) == 1 else " "
        else:
            return []
        stages.append(text)
    return stages
