"""The lists on a screen, and swipes that scroll them while keeping clear of the keyboard and of edge gestures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from devices.actions import Direction, Swipe
from devices.geometry import SCALE, WHOLE_SCREEN, Box, Point
from devices.hierarchy import Node
from devices.screen import Screen
from devices.windows import WindowKind, is_snackbar

OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
SLIDERS = ("SeekBar", "Slider", "RatingBar")
_NOT_LISTS = ("Spinner", "NumberPicker", "ViewPager", *SLIDERS)
_CLEAR_OF_EDGES = Box(130, 130, 870, 870)
_GESTURE_BAR = 960  # a sideways swipe below this switches apps
_SLOW_MS = 500  # slow enough not to fling past a row unseen
_SHORTEST = 40  # a shorter swipe lands as a tap
_FINGER = 20  # how far above or below a slider a touch may still move it
_TOOLTIP = 40_000  # the area below which a window is no page or dialog
_SMALL_VIEW = 120_000
# Where to swipe in a list, as shares of it: how far across, and how far along at the start and at the end.
_USUAL_PATH = (0.5, 0.875, 0.125)  # short of a whole page, so that consecutive screens overlap
_OTHER_PATHS = ((0.05, 0.55, 0.0), (0.95, 0.15, 0.0), (0.95, 1.0, 0.3))


def scroll(screen: Screen, finger: Direction, area: Box = WHOLE_SCREEN) -> Swipe:
    """Return a swipe through the middle of an area."""
    return _swipe(screen, finger, area, _USUAL_PATH)


def scroll_towards(screen: Screen, finger: Direction, at: Point | None = None) -> Swipe:
    """Return a swipe in the list that scrolls that way, or else across the screen.

    With `at`, it is in the innermost such list there. Where the tree knows of none, it starts at that point.
    """
    swipes = scrolls(screen)
    if at:
        under = [node for node in lists_on(screen) if node.box.contains(at) and finger in directions(node)]
        swipes = [*(scroll(screen, finger, node.box) for node in reversed(under)), _half_way(at, finger), *swipes]
    return next((s for s in swipes if s.direction == finger and _is_long_enough(s)), scroll(screen, finger))


def scrolls(screen: Screen, drawn_sliders: Sequence[Box] = ()) -> list[Swipe]:
    """Return one swipe for each way that the screen scrolls: in its main list, then in its first sideways list."""
    if not screen.hierarchy.has_usable_tree:
        return [scroll(screen, "up"), scroll(screen, "down")]
    lists = filter(None, [main_list(screen), next(filter(is_sideways, lists_on(screen)), None)])
    ways = (swipes_in(screen, node, finger, drawn_sliders) for node in lists for finger in directions(node))
    return [swipes[0] for swipes in ways if swipes]


def swipes_in(screen: Screen, node: Node, finger: Direction, drawn_sliders: Sequence[Box] = ()) -> list[Swipe]:
    """Return the swipes to try in a list, best first.

    A map, a slider or an inner list keeps the drags that start on it, so there are swipes from other points too,
    unless the first starts on plain text. None starts on another app's window, or on a slider that it would move.
    """
    swipes = [_swipe(screen, finger, node.box, path) for path in (_USUAL_PATH, *_OTHER_PATHS)]
    avoided = [window.box for window in screen.hierarchy.windows if window.kind is WindowKind.OVERLAY]
    sliders = [*(view.box for view in node.walk() if view.kind.endswith(SLIDERS)), *drawn_sliders]
    swipes = [_clear_of(sliders, swipe) for swipe in swipes]
    swipes = [s for s in swipes if _is_long_enough(s) and not any(box.contains(s.start) for box in avoided)]
    return swipes[:1] if swipes and _is_plain_text(node, swipes[0].start) else swipes


def _clear_of(sliders: list[Box], swipe: Swipe) -> Swipe:
    """Shorten a swipe until it starts level with no slider. The box may be only its thumb, or only its track."""
    start, end = swipe.start, swipe.end
    bands = [Box(0, box.y1 - _FINGER, SCALE, box.y2 + _FINGER) for box in sliders]
    points = (Point(start.x + (end.x - start.x) * n / 20, start.y + (end.y - start.y) * n / 20) for n in range(20))
    return replace(swipe, start=next((p for p in points if not any(band.contains(p) for band in bands)), end))


def swipe_from(screen: Screen, box: Box, finger: Direction) -> Swipe:
    """Return a swipe that starts in a box, and goes half way across the screen if there is room."""
    start = _swipe(screen, finger, box, _USUAL_PATH).start if finger in ("left", "right") else box.center
    return _half_way(start, finger)


def _half_way(start: Point, finger: Direction) -> Swipe:
    reach = SCALE / 2 if finger in ("right", "down") else -SCALE / 2
    x, y = (start.x + reach, start.y) if finger in ("left", "right") else (start.x, start.y + reach)
    return Swipe(start, Point(min(max(x, 0), SCALE), min(max(y, 0), SCALE)))


def centring_swipe(screen: Screen, node: Node) -> Swipe | None:
    """Return a swipe that moves a view towards the middle of its list: off the edge, or out from under a bar."""
    for holder in filter(_is_list, node.ancestors()):
        finger = directions(holder)[0]
        start = _swipe(screen, finger, holder.box, (0.5, 0.5, 0.5)).start
        room, middle = _room(screen, holder.box), node.box.center
        if is_sideways(holder):
            end = Point(min(max(2 * start.x - middle.x, room.x1), room.x2), start.y)
        else:
            end = Point(start.x, min(max(2 * start.y - middle.y, room.y1), room.y2))
        sliders = [view.box for view in holder.walk() if view.kind.endswith(SLIDERS)]
        if _is_long_enough(swipe := _clear_of(sliders, Swipe(start, end, _SLOW_MS))):
            return swipe
    return None


def lists_on(screen: Screen) -> list[Node]:
    """Return the lists of the window in front that can be swiped, in document order."""
    if not screen.hierarchy.has_usable_tree:
        return []
    windows = screen.hierarchy.app_windows  # bottom first
    front = next((w for w in reversed(windows) if w.box.area >= _TOOLTIP and not is_snackbar(w)), windows[-1])
    return [node for node in front.walk() if _is_list(node) and _can_be_swiped(node)]


def main_list(screen: Screen) -> Node | None:
    """Return the largest list that scrolls up and down."""
    upright = [node for node in lists_on(screen) if not is_sideways(node)]
    return max(upright, key=lambda node: node.box.area, default=None)


def directions(node: Node) -> tuple[Direction, Direction]:
    """Return the ways that a finger moves to go on in a list, and to go back."""
    return ("left", "right") if is_sideways(node) else ("up", "down")


def is_scroll(screen: Screen, swipe: Swipe) -> bool:
    """Whether a swipe runs along a list, rather than acting on what it starts on."""
    under = (node for node in screen.hierarchy.app_nodes if _is_list(node) and node.box.contains(swipe.start))
    return any(swipe.direction in directions(node) for node in under)


def is_sideways(node: Node) -> bool:
    """Whether a list scrolls left and right."""
    items = sorted(child.bounds for child in node.children)
    in_one_row = len(items) > 1 and len({item.top for item in items}) == 1
    side_by_side = all(first.right <= second.left for first, second in pairwise(items))
    return "Horizontal" in node.kind or (in_one_row and (side_by_side or node.box.height < 250))


def _is_list(node: Node) -> bool:
    return node.visible and node.scrollable and node.box.area > 0 and not node.kind.endswith(_NOT_LISTS)


def _can_be_swiped(node: Node) -> bool:
    if is_sideways(node):
        return node.box.center.y < _GESTURE_BAR
    return node.box.intersection(_CLEAR_OF_EDGES).area > 0


def _is_plain_text(holder: Node, point: Point) -> bool:
    """Whether a point in a list is on a small view that shows text and has no use for a drag."""
    under = [view for view in holder.walk() if view is not holder and view.box.contains(point)]
    if not under or any(view.scrollable or view.editable for view in under):
        return False
    return under[-1].box.area < _SMALL_VIEW and any(view.text for view in under[-1].walk())


def _is_long_enough(swipe: Swipe) -> bool:
    return swipe.start.distance(swipe.end) > _SHORTEST


def _room(screen: Screen, area: Box) -> Box:
    """The part of an area that is clear of the screen's edges and of the keyboard."""
    room = area.intersection(_CLEAR_OF_EDGES)
    if keyboard := screen.hierarchy.keyboard:
        room = room._replace(y2=min(room.y2, keyboard.box.y1 - 20))
    return room


def _swipe(screen: Screen, finger: Direction, area: Box, path: tuple[float, float, float]) -> Swipe:
    room, (across, *along) = _room(screen, area), path
    if finger in ("down", "right"):
        along = [1 - share for share in along]
    if finger in ("left", "right"):
        lane = room if room.height else area  # a strip of tabs may lie near the top or the bottom
        start, end = (Point(room.x1 + share * room.width, lane.y1 + across * lane.height) for share in along)
    else:
        start, end = (Point(room.x1 + across * room.width, room.y1 + share * room.height) for share in along)
    return Swipe(start, end, _SLOW_MS)
