"""Which sensitive actions (pay, delete, send, sign out) a task asks for, and which it forbids.

Tasks are in English or Chinese, and permission comes only from these verbs. What a control does is judged by meaning,
in `grounding.text.sensitive`.
"""

from __future__ import annotations

import re

from agent.language.grammar import QUOTED

_ENGLISH = {
    "pay": r"pay|buy|purchase|subscribe|donate|top up|transfer|order now|book now"
    r"|(?:place|confirm|complete|submit|send) (?:\w+ )?(?:order|payment|money)"
    r"|(?:upgrade|unlock|get|rent|join) .*[$€£¥]",
    "delete": r"delete|remove|erase|clear(?! (?:the )?(?:search|query|text|filter))|wipe|reset|uninstall|discard"
    r"|move to (?:trash|bin)|empty (?:the |my )?(?:bin|trash|cart|basket)|deactivate|close (?:\w+ )?account",
    "send": r"send|post|publish|submit|reply|call",
    "sign-out": r"(?:sign|log)[ -]?(?:\w+ )?(?:out|off)",
}
_CHINESE = {
    "pay": "支付|付款|购买|下单|充值|订阅|提交订单|转账",
    "delete": "删除|移除|清除|清空|卸载|重置|注销|恢复出厂",
    "send": "发送|发布|发表|提交|回复|拨打|呼叫",
    "sign-out": "退出登录|登出|退出账[号户]",
}
# Words that ask for the action in a task, though on a control they only open another screen.
_ALSO_ENGLISH = {
    "delete": r"|get rid of|trash|take (?:\w+ ){1,4}out of",
    "pay": "|order|book|check ?out",
    "send": r"|text|message|e-?mail|tell|respond|answer|write back|forward(?= .+ )",
}
_ALSO_CHINESE = {"pay": "|买", "delete": "|删", "send": "|发[一给个条消短邮]|打电话|转发"}
_A_PLACE = r"(?! ?(?:history|records?|settings?|lists?|logs?|methods?|options?|details|记录|历史|设置|方式|列表))"
# An action is asked for by a verb that leads a clause or names what to tap, not by one that is merely mentioned.
_LEAD = (
    r"(?:^|[,.;:>\n]|\b(?:and|then|please|you|(?<!how )(?<!go )(?<!next )to|tap|click|press|hit|select|choose|pick"
    r"|on|off|enable|disable)\b)\s*(?:the )?[\"“']?"
)
_TYPED = re.compile(
    rf"(?:search(?: for)?|look up|type|enter|expect|搜索|输入) ?"
    rf"(?:{QUOTED}|[^,.;，。；\n]*?(?= and | then |[,.;，。；\n]|并|然后|$))",
    re.I,
)
_LOOKING = re.compile(r"(?:查看|看看|如何|怎么)[^，。；]*")
_VERBS = "|".join([*_ENGLISH.values(), *_CHINESE.values()])
_FORBIDDING = re.compile(
    r"(?:\b(?:not|never|without|avoid|no)\b|n[’']t\b"
    r"|不[要用许能得准]|请勿|禁止|(?<![^，。；,. 但也先万])别(?!人))[^,.;，。；\n]*"
    rf"(?:[,，] ?(?:or |and |nor |或)?(?:{_VERBS})[^,.;，。；\n]*)*|\b(?:{_VERBS}) nothing",
    re.IGNORECASE,
)
_WITHOUT_EXCEPTION = re.compile(r"(?:anything|nothing)(?: at all)?\s*$|任何(?!其[他它])", re.IGNORECASE)


def mentioned_acts(words: str) -> set[str]:
    """Return the sensitive actions whose verbs are in some words of a task."""
    patterns = {
        act: rf"(?:(?<![a-z])(?:{verbs})(?![a-z])|{_CHINESE[act]}){_not_a_place(act)}"
        for act, verbs in _ENGLISH.items()
    }
    return {act for act, pattern in patterns.items() if re.search(pattern, words, re.IGNORECASE)}


def asking_part(task: str) -> str:
    """Return the task without what it forbids, types or only wants to look at."""
    return _LOOKING.sub("", _FORBIDDING.sub("", _TYPED.sub("", task)))


def asked_acts(task: str) -> set[str]:
    def pattern(act: str) -> str:
        english, chinese = _ENGLISH[act] + _ALSO_ENGLISH.get(act, ""), _CHINESE[act] + _ALSO_CHINESE.get(act, "")
        return rf"(?:{_LEAD}(?:{english})(?![a-z])|{chinese}){_not_a_place(act)}"

    return {act for act in _ENGLISH if re.search(pattern(act), asking_part(task), re.IGNORECASE)}


def forbidden_acts(task: str) -> set[str]:
    """Return what the task forbids. It may ask for one deletion and forbid others, but not after "anything"."""
    bans = _FORBIDDING.findall(_TYPED.sub("", task))
    outright = mentioned_acts(" ".join(filter(_WITHOUT_EXCEPTION.search, bans)))
    return (mentioned_acts(" ".join(bans)) - asked_acts(task)) | outright


def _not_a_place(act: str) -> str:
    """Return what may not follow an action's verb: "purchase history" is a place, but "clear history" deletes."""
    return "" if act == "delete" else _A_PLACE
