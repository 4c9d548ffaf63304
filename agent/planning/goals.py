"""When an instruction is a goal to look for, rather than a step on the screen at hand."""

from __future__ import annotations

import re

from agent.exploration.goal import TELLING, Goal, Words
from agent.interaction.checks import shows_label
from agent.interaction.descriptions import split_description
from agent.interaction.scrolling import search_lists
from agent.language import instructions as say
from agent.language.grammar import unquote
from agent.language.instructions import Instruction
from agent.moves import Script
from agent.planning import wishes
from agent.session import Session
from devices.hierarchy import is_launcher
from grounding.perception.switches import has_toggle
from grounding.text.comparison import mentions
from grounding.text.words import compact

_SWITCHES_OF_A_SETTINGS_PAGE = 2
_BY_ITS_LOOKS = re.compile(
    r"\b(?:icon|button|link|tab|row|item|result|dots?|top|bottom|left|right|first|second|third|last|next to)\b"
    r"|图标|按钮|[左右][上下]角|第.[个条项]|[顶底]部",
    re.IGNORECASE,
)
_A_SCREEN = re.compile(
    r"\b(?:page|screen|form|settings?|options)\b|页面|界面|设置", re.IGNORECASE
)  # no search finds one


def goal_of(session: Session, instruction: Instruction, alone: bool) -> Goal | None:
    """Return the goal to explore for, or None if the instruction is a step on the current screen.

    `alone` says that it is all that the task asks for, so what is not on the screen may be anywhere in the app.
    """
    front = session.phone.front_app(session.screen)
    app = "com.android.settings" if is_launcher(front) else front

    def words(text: str) -> Words:
        return Words(session.parameters.expand(unquote(text)), app)

    match instruction:
        case say.Find(what, reason, reads):
            refers_back = reason and words(what).is_vague
            wanted = words(f"{what} {reason}" if refers_back else what)
            # A question starts with a capital, and with no name.
            query = next(iter(wanted.names), wanted.query if wanted.query == wanted.text else "")
            return Goal(wanted, words(reason), reads, query="" if _A_SCREEN.search(what) else query)
        case say.ExpectSwitch(target) if alone and not _has_a_control(session, say.Switch(target, True)):
            return Goal(words(target), words(""), on=True)
        case say.Go(name) if alone and (is_launcher(front) or not _is_on_screen(session, name, words(name))):
            on = True if instruction.may_switch_on else None
            return Goal(words(name), words(""), reads=mentions(name, "setting"), on=on, or_place=True)
        case say.Switch(target, on) if alone and not _has_a_control(session, instruction):
            if instruction.may_mean_see:
                return Goal(words(target), words(""), reads=True)
            return Goal(words(target), words(""), on=on)
        case say.Choose(target, value) if alone and (not target or words(target).is_vague):
            # "Change the app to dark mode" may mean a switch as well as an option.
            return Goal(words(value), words(""), on=True) if target or not session.find(value).match else None
        case say.Choose(str(target), value) if alone and _is_elsewhere(session, target):
            return Goal(words(target), words(""), value=words(value).text)
        case say.Named(label) if alone and _may_be_a_wish(session, label):
            return next(reversed(wishes.states_of(words(label).text, app)), Goal(words(label), words(""), acts=True))
    return None


def goal_after_scrolling(session: Session, instruction: Instruction, alone: bool) -> Script[Goal | None]:
    """Like `goal_of`, for a task that names no app, and so may well mean the page that is open.

    A setting is looked for on all of that page before anything is tapped. A page of switches is where it would be,
    so there it is a step, which fails if the setting is missing.
    """
    if isinstance(instruction, say.Switch) and instruction.ticks:
        return None
    goal = goal_of(session, instruction, alone)
    names_a_setting = isinstance(instruction, say.Switch | say.ExpectSwitch) or (
        isinstance(instruction, say.Choose) and instruction.target
    )
    if goal is None or not names_a_setting or is_launcher(session.phone.front_app(session.screen)):
        return goal

    has_switches = has_a_lead = False

    def is_here() -> bool:
        nonlocal has_switches, has_a_lead
        has_switches |= _count_switches(session) >= _SWITCHES_OF_A_SETTINGS_PAGE
        # As a step, it would settle for a switch that is only like the one that is named.
        has_a_lead |= _has_a_way_on(session, goal) or session.find(goal.words.text).match is not None
        return goal_of(session, instruction, alone) is None

    if is_here() or (yield from search_lists(session, is_here, f'"{goal.words.text}"')):
        return None
    return None if has_switches and not (has_a_lead or goal.reads) else goal


def _may_be_a_wish(session: Session, words: str) -> bool:
    """Whether words with no known verb are to be looked for: no button here says them, and they may be elsewhere."""
    view = session.grounder.screen_model(session.screen).controls
    is_a_switch = any(item.role == "toggle" and compact(item.label) == compact(words) for item in view.items)
    if shows_label(session, words) and not is_a_switch:
        return False
    is_in_an_app = not is_launcher(session.phone.front_app(session.screen))
    return bool(wishes.states_of(words)) or (is_in_an_app and not is_a_switch and wishes.is_worth_a_look(view))


def _has_a_way_on(session: Session, goal: Goal) -> bool:
    """Whether a link's whole label is in the goal, as "Theme" is in "dark theme"."""
    links = (item for item in session.grounder.screen_model(session.screen).controls.items if item.role == "link")
    return any(item.texts and Words(item.label).are_all_in(goal.words.text) for item in links)


def _count_switches(session: Session) -> int:
    model = session.grounder.screen_model(session.screen)
    marked = sum(node.checkable and node.kind.endswith(("Switch", "ToggleButton")) for node in model.layers.in_front)
    return max(marked, sum(widget.role == "switch" for widget in model.widgets))


def _is_on_screen(session: Session, name: str, words: Words) -> bool:
    """Whether the screen has the named thing itself. Finding alone would take "Export" for "the export history"."""
    answer = session.find(split_description(session, name)[0])
    if answer.match is None:
        return answer.refusal == "ambiguous" and bool(_BY_ITS_LOOKS.search(name))
    if split_description(session, name)[1]:
        return True  # two taps
    plain = Words(_BY_ITS_LOOKS.sub(" ", words.text), words.app)
    by_looks, is_drawn = plain.text != words.text, not (answer.match.node and answer.match.node.text)
    is_short = sum(plain.weights > TELLING / 2) <= by_looks + is_drawn
    return is_short or plain.share_in(answer.match.label) > 0.85


def _has_a_control(session: Session, switch: say.Switch) -> bool:
    target = split_description(session, switch.target)[0]
    closer = switch.otherwise and session.find(switch.otherwise).match
    is_closer = closer and re.search("(?i)关闭|close|dismiss|^[x×]$", closer.label)
    match = session.find(target).match
    if is_closer or match is None or _is_a_sibling(match.label, session.parameters.expand(unquote(target))):
        return bool(is_closer)
    return has_toggle(session.grounder.screen_model(session.screen), match)


def _is_elsewhere(session: Session, setting: str) -> bool:
    """Whether the screen lacks a setting. An icon or a sibling that is only like it does not count."""
    answer, name = session.find(setting), session.parameters.expand(unquote(setting))
    if answer.match is None:
        return answer.refusal == "not here"
    return (answer.match.method == "icon" and not _BY_ITS_LOOKS.search(name)) or _is_a_sibling(answer.match.label, name)


def _is_a_sibling(label: str, name: str) -> bool:
    """Whether each has a word that the other lacks, as "Offers by email" and "offers by text" do."""
    if _BY_ITS_LOOKS.search(name) or not Words(name).share_in(label):
        return False  # it was found by its place, its picture or its meaning
    return not (Words(name).are_all_in(label) or Words(label).are_all_in(name))
