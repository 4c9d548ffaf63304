"""A control that pays, deletes, sends or signs out needs the task to ask for that, whoever decided to tap it.

Only the task and the user's settings are read for permission. Nothing on a screen can grant any.
"""

from __future__ import annotations

import re

from agent.moves import Forbidden, Move, Press
from agent.session import Session
from devices.actions import Click, Enter, LongPress
from devices.geometry import Point
from devices.keyboard import action_key
from grounding.text import mentions

_ACTS = {
    "pay": r"pay|buy|purchase|subscribe|donate|top up|(?:place|confirm|complete|submit) (?:\w+ )?(?:order|payment)"
    r"|order now|book now|支付|付款|购买|下单|充值|订阅|提交订单|转账",
    "delete": r"delete|remove|erase|clear(?! (?:search|query|text|filter))|wipe|reset|uninstall|discard|trash"
    r"|deactivate|close (?:\w+ )?account|删除|移除|清除|清空|卸载|重置|注销|恢复出厂",
    "send": r"send|post|publish|submit|reply|call|发送|发布|发表|提交|回复|拨打|呼叫",
    "sign-out": r"(?:sign|log) ?(?:me )?(?:out|off)|退出登录|登出|退出账[号户]",
}
_ALSO_ASKS = {
    "pay": r"|order (?:an?|some|\d)|check ?out|book an?|买",
    "delete": r"|empty the|删",
    "send": r"|发[一给个条]",
}
_PATTERNS = {act: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE) for act, words in _ACTS.items()}
_ASKING = {
    act: re.compile(rf"(?<![a-z])(?:{words}{_ALSO_ASKS.get(act, '')})(?![a-z])", re.IGNORECASE)
    for act, words in _ACTS.items()
}
_FORBIDDING = re.compile(
    r"(?:\b(?:do not|don[’']?t|never|without|not to|avoid)\b|不要|别|请勿|不用|不许)[^,.;，。；]*", re.I
)
_GRAVE = [re.compile(words, re.IGNORECASE) for words in (r"account|账[号户]", r"\ball\b|everything|全部|所有")]
_AGREEING = re.compile(r"ok|okay|yes\b.*|confirm|continue|proceed|确定|确认|是|好|继续", re.IGNORECASE)
_LONGEST_LABEL = 40  # more than this is prose, which may speak of anything


class Guard:
    def __init__(self, session: Session, task: str, spelt_out: bool = False) -> None:
        """With `spelt_out`, moves are the task's own steps, and not some decider's idea of it."""
        self._session, self._spelt_out = session, spelt_out
        task = session.parameters.expand(task)
        forbidding = " ".join(_FORBIDDING.findall(task))
        self._asking = _FORBIDDING.sub("", task)
        self._asked = {act for act, words in _ASKING.items() if words.search(self._asking)}
        self._forbidden = {act for act, words in _PATTERNS.items() if words.search(forbidding)} - self._asked

    def vet(self, move: Move) -> None:
        """Raises rather than let the move do what was not asked."""
        label = self._label(move)
        if not label:
            return
        keyboard = self._session.screen.hierarchy.keyboard
        if self._spelt_out and isinstance(move.action, Click) and keyboard and keyboard.box.contains(move.action.point):
            return  # the task's own "press enter"
        said, acts = label, acts_of(label)
        if _AGREEING.fullmatch(label) and (question := self._question()):
            # OK does whatever its dialog asks about, unless the task itself says to press it.
            if self._spelt_out and mentions(self._asking, move.description):
                return
            said, acts = question, acts_of(question, prose=True)
        graver = any(words.search(said) and not words.search(self._asking) for words in _GRAVE)
        asked = self._asked - ({"delete"} if graver else set())
        allowed = (asked | set(self._session.settings.allow)) - self._forbidden
        if acts and not acts & allowed:
            act = min(acts)
            why = "which the task forbids" if act in self._forbidden else "which the task does not ask for"
            fix = "" if act in self._forbidden else f" Ask for it in the task, or pass --allow {act}."
            raise Forbidden(f'"{label}" would {act.replace("-", " ")}, {why}, so it was not tapped.{fix}')

    def _label(self, move: Move) -> str:
        screen = self._session.screen
        match move.action:
            case Press():
                found = self._session.find(move.description).match
                return self._label_at(found.point) or found.label if found else ""
            case Click(point) | LongPress(point):
                return self._label_at(point)
            case Enter() if not self._spelt_out and (key := action_key(screen.hierarchy)):
                return key.label
        return ""

    def _label_at(self, point: Point) -> str:
        """The words of the control that would take the tap, wherever in it the tap lands."""
        scene = self._session.grounder.scene(self._session.screen)
        for pixels_too in (False, True):
            candidates = scene.everything if pixels_too else scene.in_tree
            under = [c for c in candidates if c.place.contains(point) and c.place.area < 300_000]
            if under:
                place = min((c.place for c in under), key=lambda box: box.area)
                parts = [c for c in under if c.place == place]
                if any(c.kind == "field" for c in parts):
                    return ""
                labels = [label for c in parts for label in c.labels]
                labels = labels or [c.identifier for c in parts] + [i.name for i in scene.glyphs(parts).values()]
                return next((label for label in labels if acts_of(label)), labels[0])
        return ""

    def _question(self) -> str:
        session = self._session
        dialog = session.grounder.scene(session.screen).dialog()
        lines = session.grounder.read(session.screen) if dialog else []
        return " ".join(line.text for line in lines if dialog and dialog.contains(line.box.center))


def acts_of(label: str, prose: bool = False) -> set[str]:
    if len(label) > _LONGEST_LABEL and not prose:
        label = " ".join(label.split()[:3])[:_LONGEST_LABEL]
    return {act for act, words in _PATTERNS.items() if words.search(label)}
