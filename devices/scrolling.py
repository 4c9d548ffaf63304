"""Swipes that scroll, kept clear of the keyboard and of the edges where Android reads gestures of its own."""

from __future__ import annotations

from devices.actions import Direction, Swipe
from devices.geometry import WHOLE_SCREEN, Box, Point
from devices.hierarchy import Node
from devices.screen import Screen

_CLEAR_OF_EDGES = Box(130, 130, 870, 870)
_SLOW_MS = 500  # slow enough not to fling past a row unseen
_SHARE = 0.75  # of the room, so that consecutive screens overlap
_NOT_LISTS = ("Spinner", "NumberPicker", "ViewPager", "SeekBar")
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}


def scroll(screen: Screen, finger: Direction, area: Box = WHOLE_SCREEN) -> Swipe:
    room = area.intersection(_CLEAR_OF_EDGES)
    if keyboard := screen.hierarchy.keyboard:
        room = room._replace(y2=min(room.y2, keyboard.box.y1 - 20))
    if finger in ("left", "right") and not room.height:
        room = room._replace(y1=area.y1, y2=area.y2)  # a strip of tabs may lie near the top or bottom
    x, y = room.center
    dx = {"left": -1, "right": 1}.get(finger, 0) * room.width * _SHARE / 2
    dy = {"up": -1, "down": 1}.get(finger, 0) * room.height * _SHARE / 2
    return Swipe(Point(x - dx, y - dy), Point(x + dx, y + dy), _SLOW_MS)


def scrolls(screen: Screen) -> list[Swipe]:
    """The swipes that may bring more into view, likeliest first: down and up the main list, then along a strip."""
    if not screen.hierarchy.has_usable_tree:
        return [scroll(screen, "up"), scroll(screen, "down")]
    front = min(screen.hierarchy.app_windows, key=lambda window: (window.box.area < 40_000, window.box.area))
    lists = [node for node in front.walk() if _is_list(node)]
    swipes = []
    if tall := [node.box for node in lists if not _is_strip(node) and node.box.intersection(_CLEAR_OF_EDGES).area]:
        area = max(tall, key=lambda box: box.area)
        swipes += [scroll(screen, "up", area), scroll(screen, "down", area)]
    if strip := next((node.box for node in lists if _is_strip(node)), None):
        swipes += [scroll(screen, "left", strip), scroll(screen, "right", strip)]
    return [swipe for swipe in swipes if swipe.start.distance(swipe.end) > 40]  # shorter ones land as taps


def scroll_towards(screen: Screen, finger: Direction) -> Swipe:
    """In the list that scrolls that way, else across the screen."""
    return next((swipe for swipe in scrolls(screen) if swipe.direction == finger), scroll(screen, finger))


def is_scroll(screen: Screen, swipe: Swipe) -> bool:
    """Whether a swipe runs along a list, rather than acting on what it starts on."""
    sideways = swipe.direction in ("left", "right")
    under = [node for node in screen.hierarchy.app_nodes if node.scrollable and node.box.contains(swipe.start)]
    return any(_is_list(node) and _is_strip(node) == sideways for node in under)


def _is_list(node: Node) -> bool:
    return node.visible and node.scrollable and node.box.area > 0 and not node.kind.endswith(_NOT_LISTS)


def _is_strip(node: Node) -> bool:
    side_by_side = len(node.children) > 1 and len({child.bounds.top for child in node.children}) == 1
    return "Horizontal" in node.kind or (side_by_side and node.box.height < 250)
