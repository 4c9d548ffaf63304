"""UI-TARS: a thought, then a call written as in Python."""

from __future__ import annotations

import re
from dataclasses import replace

from devices.actions import Action, Back, Click, Done, Enter, Home, Input, LongPress, Swipe, Wait
from devices.scrolling import OPPOSITE
from grounding.served.answers import BadAnswer, Fields, direction, numbers, remark, words
from grounding.served.decisions import Decision
from grounding.served.dialects.dialect import Dialect
from grounding.served.frame import Frame

_DECISION_FORM = """\
Answer in two lines:
Thought: <what you see, and why this action>
Action: <exactly one of the calls below>

click({at})
long_press({at})
drag({start}, {end})
scroll(direction='down')  # or up, left or right: the side on which to see more
type(content='...')  # replaces what the focused field holds
open_app(app_name='...')
press_back()
press_home()
press_enter()
wait()
finished(content='...')  # the task is complete
call_user()  # the task cannot be done"""
_PLACE_FORM = "Answer with one line and nothing else:\nAction: click({at})"
_PLAIN: dict[str, Action] = {
    "press_back": Back(),
    "press_home": Home(),
    "press_enter": Enter(),
    "wait": Wait(),
    "finished": Done(),
}
_CALL = re.compile(r"(?:\A|\bAction:)\s*(\w+)\(")
# Models leave quotes inside a value unescaped, so a value ends only where the next argument or the call does.
_ARGUMENT = re.compile(r"""\s*(\w+)\s*=\s*(['"])((?:\\.|[^\\])*?)\2\s*(?:,(?=\s*\w+\s*=)|(?=\)))""", re.DOTALL)
_HEADINGS = re.compile(r"\b(?:Thought|Reflection|Action_Summary):|```\w*")
_START = ("point", "start_point", "start_box")


def _read_decision(text: str, frame: Frame) -> Decision:
    thought, name, arguments = _split(text)
    return replace(_read_call(name, arguments, frame), reasoning=" ".join(_HEADINGS.sub("", thought).split()))


def _read_call(name: str, arguments: Fields, frame: Frame) -> Decision:
    match name:
        case "click" | "long_press":
            point = frame.point(numbers(arguments, *_START))
            return Decision(action=Click(point) if name == "click" else LongPress(point))
        case "drag" | "scroll" if name == "drag" or "end_box" in arguments:
            start, end = (frame.point(numbers(arguments, *keys)) for keys in (_START, ("end_point", "end_box")))
            return Decision(action=Swipe(start, end))
        case "scroll":
            return Decision(finger=OPPOSITE[direction(arguments)])
        case "type":
            # A last line break asks for Enter. That may send something, so it has to be a decision of its own.
            return Decision(action=Input(words(arguments, "content", may_be_blank=True).rstrip("\n")))
        case "hotkey" if remark(arguments, "key").lower() == "enter":
            return Decision(action=Enter())
        case "open_app":
            return Decision(app=words(arguments, "app_name").strip())
        case "call_user":
            return Decision(gave_up=True)
        case _ if name in _PLAIN:
            return Decision(action=_PLAIN[name])
    raise BadAnswer(f"{name}() is not one of the calls")


def _read_place(text: str) -> list[float]:
    """Asked only for a place, the model often gives the bare numbers."""
    return numbers(_split(text)[2] if _CALL.search(text) else {"point": text}, *_START)


def _split(text: str) -> tuple[str, str, Fields]:
    calls = list(_CALL.finditer(text))
    if not calls:
        raise BadAnswer('it has no line "Action:" with a call')
    arguments, end = {}, calls[0].end()
    while argument := _ARGUMENT.match(text, end):
        arguments[argument[1]], end = _unescaped(argument[3]), argument.end()
    if not text[end:].lstrip().startswith(")"):
        raise BadAnswer("the call's arguments are not written as name='value'")
    if calls[-1].start() > end or re.match(r"\s*\)\s*\w+\(", text[end:]):
        raise BadAnswer("it holds several calls, and exactly one is wanted")
    return text[: calls[0].start()], calls[0][1], arguments


def _unescaped(value: str) -> str:
    return re.sub(r"""\\([n'"\\])""", lambda escape: "\n" if escape[1] == "n" else escape[1], value)


def _dialect(**places: str) -> Dialect:
    return Dialect(_DECISION_FORM.format(**places), _read_decision, _PLACE_FORM.format(**places), _read_place)


UI_TARS = _dialect(at="start_box='(x,y)'", start="start_box='(x,y)'", end="end_box='(x,y)'")
UI_TARS_1_5 = replace(
    _dialect(
        at="point='<point>x y</point>'", start="start_point='<point>x y</point>'", end="end_point='<point>x y</point>'"
    ),
    coordinates="pixels",
)
