"""A request in free words, such as "stop the order updates": find the one control that accounts for all of them."""

from __future__ import annotations

import re

from agent.exploration import lexicon
from agent.exploration.evidence import headings
from agent.exploration.goal import Goal, Words
from agent.exploration.safe_to_tap import tab_bar
from agent.exploration.states import control_for
from agent.language import instructions as say
from agent.language.goal_parser import POLITE, WISH
from agent.planning.form_values import caption_of
from grounding.perception.controls import Control, Controls
from grounding.text.comparison import mentions
from grounding.text.sensitive import purpose_of
from grounding.text.vocabulary import terms

_AGAINST = re.compile(
    r"(?:i )?(?P<cue>(?:do not|don[’']t|no longer|never) (?:want|need|like|show|use|send|give)|no more|stop|quit|mute"
    r"|silence|hide|get rid of)(?: to)?(?: (?:get|receiv|see|show|us|send|giv)(?:e|ing|eing|ting)?)?(?: me)? "
    r"(?P<what>.+?)(?: any ?more| any longer)?"
    r"|我?(?P<词>不要再?|不想再?|不再|不需要|别再?|停止|取消|隐藏)(?:接收|收到|显示|使用|用)?(?P<事>.+?)了?",
    re.IGNORECASE,
)
_FOR = re.compile(
    r"(?:(?:i(?:[’']d| would)? (?:prefer|want|like|need)|always|use|apply|allow|let|keep|make|put|have|send me|give me)"
    r"(?: (?:it|the app|everything)(?: in(?:to)?)?)? |我?(?:想要|要|喜欢|使用|改用|切换[成为]|允许|保持|让))+(.+)",
    re.IGNORECASE,
)
# Matching passes over these words, which ask for the other state, an answer or a screen.
_UNREAD = re.compile(
    r"\b(?:off|whether|if|settings?|options|page|menu|info\w*|details|status|list)\b|没|是否|设置|页面|界面",
    re.IGNORECASE,
)
_DONE_BY_ONE_TAP = ("change", "delete", "sign-out")  # paying and sending take a form, or spelt-out steps
_BEFORE_A_VALUE = re.compile(r" (?=[A-Z\d一-鿿])")
_JOINT = re.compile(r"^(?:on|to|in|at|be|as) ")


def is_worth_a_look(view: Controls) -> bool:
    """Whether the app has other sections, or a menu, in which the control may be."""
    names = (name for item in view.items if item.role == "link" for name in (item.label, item.icon))
    return bool(tab_bar(view)) or any(lexicon.MENUS.fullmatch(name) or lexicon.HUBS.fullmatch(name) for name in names)


def states_of(words: str, app: str = "") -> list[Goal]:
    """Return the states that the words may wish for, the most literal first."""
    words = POLITE.sub("", words).rstrip(".!?。！？")

    def state(name: str, on: bool, spelling: str = "") -> Goal:
        return Goal(Words(name, app), Words(spelling), on=on, acts=True)

    if _UNREAD.search(words):
        return []
    if against := _AGAINST.fullmatch(words):
        # A switch may itself be called "Hide sold out".
        return [state(words, True, against["cue"] or against["词"]), state(against["what"] or against["事"], False)]
    return [state(wish[1], True)] if (wish := _FOR.fullmatch(words)) else []


def state_in(view: Controls, trail: list[Control], states: list[Goal]) -> tuple[Control, Goal] | None:
    """Return the switch or option for one of the states. A state's `reason` is a word that its label has to spell."""
    for state in states:
        control = control_for(view, trail, state)
        if control and (not state.reason.text or mentions(control.label, state.reason.text)):
            return control, state
    return None


def choice_in(view: Controls, state: Goal) -> say.Choose | None:
    """Read the words as a picker's name and a value for it, as in "the week start on Saturday"."""
    words = state.words.text.split() if state.on else []
    for cut in range(1, len(words)):
        if picker := picker_named(view, " ".join(words[:cut])):
            return say.Choose(picker, _JOINT.sub("", " ".join(words[cut:])))
    return None


def picker_named(view: Controls, name: str) -> str | None:
    """Return the label to tap of the one picker that is called just that."""
    named = [item for item in view.items if shows_a_choice(item) and _say_the_same(_name_of(item), name)]
    return caption_of(named[0]) if len(named) == 1 else None


def shows_a_choice(item: Control) -> bool:
    """Whether it is a drop-down, or a web page's row with a value after its name."""
    has_a_value = _name_of(item) != item.label or (item.is_on_a_web_page and len(item.texts) == 2)
    return item.role == "chooser" or (item.role == "link" and has_a_value)


def _name_of(item: Control) -> str:
    """A row's label without its value. One that a page marks as a button has both in one text: "Units Metric"."""
    is_joined = item.is_button and item.is_on_a_web_page and not item.label.isupper()
    return _BEFORE_A_VALUE.split(caption_of(item))[0] if is_joined else caption_of(item)


def button_in(view: Controls, trail: list[Control], words: str) -> Control | None:
    """Return the one control that names both the action and its object. A bare "Delete" may be about anything."""
    words = WISH.sub("", POLITE.sub("", words), count=1).replace(" me ", " ")
    verb = terms(words)[0].text if terms(words) else ""

    def does_it(item: Control) -> bool:
        purpose = purpose_of(item.label)
        is_whole = purpose == "sign-out" or len(terms(item.label)) > 1
        says_the_verb = Words(verb).share_in(item.label) == 1 and Words(item.label).are_all_in(words)
        has_the_rest = Words(words).are_all_in(item.label, *headings(view, trail))
        return purpose in _DONE_BY_ONE_TAP and is_whole and says_the_verb and has_the_rest

    offered = (item for item in view.items if item.role == "link" or (item.role == "text" and view.in_pop_up))
    fitting = [item for item in offered if item.texts and not item.row and "?" not in item.label and does_it(item)]
    return fitting[0] if len(fitting) == 1 else None


def _say_the_same(one: str, other: str) -> bool:
    return Words(one).are_all_in(other) and Words(other).are_all_in(one)
