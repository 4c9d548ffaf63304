"""Which text labels a field, switch, slider or picture that has no words of its own."""

from __future__ import annotations

import numpy as np

from devices.geometry import Box, Size
from grounding.perception.candidates import Candidate, side_by_side
from grounding.perception.nodes import without_state
from grounding.perception.toggle_labels import is_row_of, labels_of
from grounding.text.words import has_letters

_CENTRED = 20  # how far across a caption's middle may be from that of the picture over it


def attach_captions(candidates: list[Candidate], size: Size) -> None:
    texts = [c for c in candidates if c.kind == "text" and has_letters(c.text)]
    toggles = [c.box for c in candidates if c.kind == "toggle"]
    prompts = [text for text in texts if text.text.endswith((":", "："))]
    left, top, right, bottom = np.reshape([text.box for text in texts], (-1, 4)).T
    middle = (left + right) / 2
    for candidate in candidates:
        if candidate.kind in ("icon", "picture"):
            box = candidate.box
            in_line = ((top <= box.y2) & (bottom >= box.y1)) | (abs(middle - box.center.x) < _CENTRED)
            candidate.caption = _picture_caption(candidate, [texts[index] for index in np.flatnonzero(in_line)])
        elif caption := _control_caption(candidate, toggles, texts, prompts, size):
            candidate.caption = caption.names[-1] if caption.paragraph is caption else caption.text
            if candidate.doubtful and candidate.source == "shape":
                continue
            if caption.control is None:
                caption.control = candidate.place
            if caption.control == candidate.place and candidate.caption not in candidate.names:
                candidate.names.append(candidate.caption)
            if candidate.kind == "field" and caption.box.share_inside(candidate.box) > 0.5:
                # What is inside may be only an example, with the label outside.
                outer = _field_caption(candidate, [t for t in texts if t.control is None and t.paragraph is None])
                if outer and outer.text not in candidate.names:
                    candidate.names.append(outer.text)
                    outer.control = candidate.place


def _control_caption(
    control: Candidate, toggles: list[Box], texts: list[Candidate], prompts: list[Candidate], size: Size
) -> Candidate | None:
    if control.kind == "toggle":
        return _toggle_caption(control, toggles, texts, size) if len(control.text) <= 3 else None  # at most ON or OFF
    if control.kind in ("field", "slider") or _is_dropdown(control):
        return _field_caption(control, texts)
    if control.kind == "text" and control.control:  # "Mode: [Automatic]"
        return _left_of(control.box, [t for t in prompts if t.control is None])
    return None


def _is_dropdown(candidate: Candidate) -> bool:
    node = candidate.node
    return node is not None and any(each.kind.endswith("Spinner") for each in [node, *node.ancestors()][:3])


def _field_caption(field: Candidate, texts: list[Candidate]) -> Candidate | None:
    box = field.box
    free = [
        t for t in texts if t is not field and (t.control in (None, field.place) or box.share_inside(t.place) > 0.9)
    ]
    inside = [t for t in free if t.box.share_inside(box) > 0.5]
    above = [t for t in free if t.box.y1 < box.y1 < t.box.y2 + 35 and t.box.x1 < box.x1 + 80 < t.box.x2 + 140]
    return (
        min(inside, key=lambda t: (t.box.y1 // 10, t.box.x1), default=None)
        or _left_of(box, free)
        or max(above, key=lambda t: t.box.y2, default=None)
    )


def _left_of(box: Box, texts: list[Candidate]) -> Candidate | None:
    left = [t for t in texts if side_by_side(t.box, box) and 0 <= box.x1 + 15 - t.box.x2 < 250]
    return max(left, key=lambda t: t.box.x2, default=None)


def _toggle_caption(toggle: Candidate, toggles: list[Box], texts: list[Candidate], size: Size) -> Candidate | None:
    """Return the text that labels a toggle. If the tree has a row for it, only that row's texts count."""
    around = [above.box for above in (toggle.node, *toggle.node.ancestors())] if toggle.node else []
    texts = [text for text in texts if without_state(text.text)]
    rows = ([t for t in texts if row.contains(t.point)] for row in around if is_row_of(row, toggle.box))
    in_row = next(filter(None, rows), [])
    by_box = {text.box: text for text in in_row or texts}
    labels = [by_box[box] for box in labels_of(toggle.box, toggles, [*by_box], size)] or in_row
    return (labels[0].paragraph or labels[0]) if labels else None


def _picture_caption(picture: Candidate, texts: list[Candidate]) -> str:
    """A picture's caption: the words on it, or else under it, or else after it."""
    box = picture.box
    on = [t for t in texts if t.box.share_inside(box) > 0.7]
    under = [t for t in texts if abs(t.box.center.x - box.center.x) < _CENTRED and -8 < t.box.y1 - box.y2 < 30]
    led = [t for t in texts if side_by_side(t.box, box) and -8 < t.box.x1 - box.x2 < 70 and box.y1 > 90]
    return " ".join(t.text for t in on[:6] or under[:1] or sorted(led, key=lambda t: t.box.y1)[:1])
