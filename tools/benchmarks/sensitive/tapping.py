"""Shows a label on a small made-up screen, and asks whether exploring may tap it."""

from xml.sax.saxutils import quoteattr

from agent.exploration.goal import Goal, Words
from agent.exploration.safe_to_tap import is_safe_to_tap
from devices.geometry import Size
from devices.screen import Screen
from grounding.ranking.grounder import Grounder

FORMS = ("row", "button")
_GOAL = Goal(Words("the app version"), Words(""))
_SIZE = Size(1080, 1920)
_OTHER_ROWS = ("General", "Appearance", "Help")


def would_tap(grounder: Grounder, label: str, form: str) -> bool:
    controls = grounder.screen_model(_screen(label, form)).controls
    (control,) = (item for item in controls.items if any(part.node.text == label for part in item.parts))
    return is_safe_to_tap(control, controls, None, _GOAL)


def _screen(label: str, form: str) -> Screen:
    """A page of settings, with the label as its last row or on a button below the rows."""
    titles = (*_OTHER_ROWS, label) if form == "row" else _OTHER_ROWS
    rows = (
        _view("LinearLayout", top, top + 160, inside=_view("TextView", top + 50, top + 110, title), clickable=True)
        for title, top in zip(titles, range(300, 1300, 160), strict=False)
    )
    page = _view("TextView", 110, 190, "Settings") + _view("ListView", 300, 1300, inside="".join(rows))
    if form == "button":
        page += _view("Button", 1400, 1530, label, clickable=True)
    return Screen(None, f"<hierarchy>{_view('FrameLayout', 0, _SIZE.height, inside=page)}</hierarchy>".encode(), _SIZE)


def _view(kind: str, top: int, bottom: int, text: str = "", inside: str = "", clickable: bool = False) -> str:
    margin = 48 if text else 0
    bounds = f"[{margin},{top}][{_SIZE.width - margin},{bottom}]"
    return (
        f'<node class="android.widget.{kind}" package="app" text={quoteattr(text)} enabled="true" '
        f'clickable="{str(clickable).lower()}" bounds="{bounds}">{inside}</node>'
    )
