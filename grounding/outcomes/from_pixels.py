"""Judge an action by its screenshots: which screen it led to, and the effects that no text shows.

Two frames are one screen if most landmarks of each are on the other, undimmed, and no new box lies over the middle.
Text and icons count for much more than scenery. Where 12% to 60% agree, the frames' words decide, numbers aside.

What the recording shows, and what the replay must then do:

- another screen: reach it
- a fade, a slide or a black frame: leave the screen, for one that accounts for what the recorded frame shows
- something wiped out: wipe it out too, if it stands still on the live screen
- something new, such as a star that fills: show it, or a change in that place
- a pale highlight that moved: move it to the same place
- texts: show texts that the judge accepts, by the same rules as with a tree
- only what moves by itself: nothing

What moves by itself is learnt from two live frames with no action between them, and from things that leave one place
for another. It is kept as pairs of colours, such as sky for cloud, which mean the same on any shape of screen. A
cursor, a scroll bar, a ripple and JPEG noise are no effect. A tint that only comes or only goes is taken for a
ripple.

Screens with no tree are read by OCR, and so is a web view or a canvas of which the tree says nothing.

- No model runs while the live frames equal the recorded ones, down to a decimal point, outside the system's bars.
- A line that is drawn as recorded keeps its recorded reading. Only the others are read.
- A line that reads differently is compared stroke by stroke, and read twice more, before it counts as changed.
  Spacing and look-alikes such as O and 0 never count.
- Wrapped lines are joined into paragraphs.
- Rows that are built alike are a feed if two or more say something else than in the recording. One changed row of a
  receipt is compared.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from devices.change import changed, had_effect, is_mostly_redrawn, redrawn_boxes, tree_changed
from devices.geometry import Box
from devices.redraws import redraws, same_picture
from devices.screen import Screen
from devices.times import CLOCK
from grounding.healing.healer import Healer, has_trees
from grounding.healing.pixels.layout import Layout
from grounding.outcomes.differences import Difference
from grounding.outcomes.pixel_changes import REACH, Changes, foreground_changes
from grounding.outcomes.pixel_expectation import Expectation
from grounding.outcomes.pixel_redraws import missing_redraws, outside
from grounding.outcomes.pixel_texts import read_texts
from grounding.outcomes.texts import ScreenText
from grounding.outcomes.transition import Transition
from grounding.perception.frame_geometry import around


class PixelJudge:
    """The part of the judge that looks at pictures. Texts that OCR reads are compared like those of a tree."""

    def __init__(self, healer: Healer) -> None:
        self._alignment, self._frame = healer.screens.alignment, healer.pixels.frame
        self._model_of = healer.grounder.screen_model
        self._expectation = lru_cache(maxsize=4)(partial(Expectation, healer.pixels.label_reader))

    def differences(self, recorded: Transition, live: Transition) -> list[Difference]:
        """For screens with no tree: say if the action led to another screen, or left out its recorded effect."""
        if not _have_images(recorded, live):
            is_dead = not changed(live.before, live.after, live.earlier)
            return [Difference(True, "no effect", "Nothing changed on the screen.")] if is_dead else []
        if same_picture(recorded.after, live.after) and same_picture(recorded.before, live.before):
            return []
        expectation = self._expectation(*map(self._frame, (recorded.before, recorded.after, live.before, _idle(live))))
        if difference := expectation.difference(self._frame(live.after)):
            return [difference] if difference.kind == "screen" or had_effect(recorded.before, recorded.after) else []
        drawn = redraws(recorded.before, recorded.after)
        highlights = [] if _is_moving(live) else [redraw.box for redraw in drawn if redraw.is_highlight]
        return missing_redraws(recorded, live, highlights, self._place_by_pixels(recorded, live), [])

    def redraw_differences(
        self, recorded: Transition, live: Transition, ignore: Sequence[Box] = (), live_ignore: Sequence[Box] = ()
    ) -> list[Difference]:
        """For screens with trees that say nothing of the effect: the same views must be redrawn again.

        What lies in the boxes to `ignore`, on the recorded and on the live screens, is left to the caller.
        """
        if not _have_images(recorded, live):
            return []
        place = self._place_by_tree(recorded, live)
        moving = [redraw.box for redraw in redraws(_idle(live), live.before)]
        expected = outside(redrawn_boxes(recorded.before, recorded.after, recorded.earlier), list(ignore))
        expected = [box for box in expected if not any(place(box).intersection(other).area for other in moving)]
        return missing_redraws(recorded, live, expected, place, list(live_ignore))

    def had_effect(self, recorded: Transition) -> bool:
        """Whether an action changed anything. With no earlier capture to show what moves anyway, that counts too."""
        return self.reacted(recorded) if recorded.earlier else had_effect(recorded.before, recorded.after)

    def reacted(self, live: Transition) -> bool:
        """Whether the screen answered an action. A cursor, a ripple and drifting scenery are no answer."""
        if tree_changed(live.before, live.after, live.earlier):
            return True
        is_sweeping = is_mostly_redrawn(live.before, live.after) and changed(live.before, live.after, live.earlier)
        return is_sweeping or bool(self.redrawn(live))

    def redrawn(self, live: Transition) -> list[Box]:
        """Where the picture answered an action. If the same places go on changing, they are a ticker or a carousel."""
        if not _have_images(live):
            return []
        if not _is_moving(live) or has_trees(live.before, live.after):
            return redrawn_boxes(live.before, live.after, live.earlier)
        earlier, before, after = map(self._frame, (_idle(live), live.before, live.after))
        changes = foreground_changes(Changes(Layout(earlier, before)), Changes(Layout(before, after)))
        return [after.box(around(change.spot, REACH)) for change in changes] or self._rewritten(live)

    def changed_again(self, live: Transition) -> list[Box]:
        """Where the result went on changing by itself, up to the `later` capture. A line being typed out does not."""
        if live.later is None:
            return []
        onward = Transition(live.after, live.later, earlier=live.earlier)
        # Against the earlier capture, a slow ticker's first change passes for scenery, and would hide its second.
        is_readable = not _is_moving(live) and _have_images(onward)
        return self.redrawn(onward) + (self._rewritten(Transition(live.after, live.later)) if is_readable else [])

    def _rewritten(self, live: Transition) -> list[Box]:
        """Where a text gave way to another, in colours that also move by themselves, as dialogue does when typed out.

        Only a text that stood still before the action counts, or one that was growing.
        """
        earlier, before, after = map(self._model_of, (_idle(live), live.before, live.after))
        old, new, first = read_texts(before), read_texts(after, like=before), read_texts(earlier, like=before)

        def was_steady(text: ScreenText) -> bool:
            starts = (each.key for each in first if each.box.intersection(text.box).area)
            return all(text.key == start or (text.key.startswith(start[:-1]) and not text.values) for start in starts)

        def is_replaced(text: ScreenText) -> bool:
            successors = [CLOCK.sub("", each.key) for each in new if each.box.intersection(text.box).area]
            return bool(successors) and not any(
                successor.startswith(CLOCK.sub("", text.key)[:-1]) for successor in successors
            )

        return [text.box for text in old if text.has_words and was_steady(text) and is_replaced(text)]

    def _place_by_pixels(self, recorded: Transition, live: Transition) -> Callable[[Box], Box]:
        def place(box: Box) -> Box:
            was, now = self._frame(recorded.before), self._frame(live.before)
            rect = was.rect_of(box)
            return now.box(Layout(was, now).carried(rect.center).rect(rect))

        return place

    def _place_by_tree(self, recorded: Transition, live: Transition) -> Callable[[Box], Box]:
        """Return a function from recorded boxes to live ones. A box keeps its place in the smallest view around it."""

        def place(box: Box) -> Box:
            pairs = self._alignment(recorded.before, live.before).successors.items()
            views = [(was.box, now.box) for was, now in pairs if was.in_front and box.share_inside(was.box) > 0.8]
            old, new = min(views, key=lambda pair: pair[0].area, default=(box, box))
            x1, x2 = (new.x1 + (x - old.x1) * new.width / old.width for x in (box.x1, box.x2))
            y1, y2 = (new.y1 + (y - old.y1) * new.height / old.height for y in (box.y1, box.y2))
            return Box(x1, y1, x2, y2)

        return place


def _have_images(*transitions: Transition) -> bool:
    return all(each.before.image is not None and each.after.image is not None for each in transitions)


def _idle(live: Transition) -> Screen:
    """The capture that shows, beside `live.before`, what moves with no action."""
    return live.earlier if live.earlier and live.earlier.image else live.before


def _is_moving(live: Transition) -> bool:
    return bool(redraws(_idle(live), live.before))
