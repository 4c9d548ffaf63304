"""Make out a pop-up that a flow does not declare, to name it when a step fails and to offer it in review."""

from __future__ import annotations

from agent.session import Session
from devices.adb.error_dialogs import crash_dialog
from devices.screen import Screen
from grounding.perception.ocr import TextLine
from grounding.text.errors import is_error
from grounding.text.sensitive import action_of, has_price
from grounding.text.words import find_phrase, has_letters
from tasks.flows.recorded import Recorded
from tasks.records import SeenPopUp

_MOST_BUTTONS = 5


def undeclared_popup(session: Session, recorded: Recorded) -> SeenPopUp | None:
    """Return the dialog or sheet in front, unless it tells of an error or the step's recording has it too."""
    grounder, screen = session.grounder, session.screen
    model = grounder.screen_model(screen)
    if not (box := model.dialog()) or crash_dialog(screen):
        return None
    lines = [line for line in grounder.read(screen) if box.contains(line.box.center) and has_letters(line.text)]
    controls = [it.parts[0] for it in model.controls.items if it.role == "link" and it.takes_taps]
    buttons = [button for button in controls if box.contains(button.point)]
    if screen.hierarchy.has_usable_tree:  # a menu has nothing but buttons, and is no pop-up
        lines = [line for line in lines if not any(button.box.contains(line.box.center) for button in buttons)]
    if not lines or any(is_error(line.text) for line in lines):
        return None
    title = _title(lines)
    if any(_has_it_too(session, was, title.text) for was in recorded if was):
        return None
    described = (grounder.describe(screen, it.point) for it in buttons if not title.box.contains(it.point))
    labels = [match.label for match in described if match and match.confidence]
    harmless = [label for label in dict.fromkeys(labels) if not (action_of(label) or has_price(label))]
    return SeenPopUp(title=" ".join(title.text.split()), buttons=harmless[:_MOST_BUTTONS])


def _title(lines: list[TextLine]) -> TextLine:
    """The first line without a number, since a price or a countdown will be another next time."""
    return next((line for line in lines if not any(map(str.isdigit, line.text))), lines[0])


def _has_it_too(session: Session, was: Screen, title: str) -> bool:
    """Whether a recorded screen shows this pop-up, perhaps in other words."""
    if not session.grounder.screen_model(was).dialog():
        return False
    says_it = any(find_phrase(line.text, title, loose_spacing=True) for line in session.grounder.read(was))
    return says_it or session.healer.same_screen(was, session.screen)
