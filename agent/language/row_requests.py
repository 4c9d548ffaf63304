"""Recognise a request to do something to a row, such as "delete the Milan trip" or "reply to Ann saying yes"."""

from __future__ import annotations

import re

from agent.language import instructions as say
from agent.language.grammar import QUOTED, TAP, unquote, value_in

_ACTIONS = {
    "delete": "delete|trash|erase|get rid of|删除|删掉|删了",
    "remove": "remove|移除|去掉",
    "favourite": "favou?rite|收藏",
    "unfavourite": "un-?favou?rite|取消收藏",
    "star": "star|加星标?",
    "unstar": "un-?star|取消星标",
    "like": "like|点赞",
    "unlike": "un-?like|取消点赞",
    "bookmark": "bookmark",
    "unbookmark": "un-?bookmark",
    "pin": "pin|置顶",
    "unpin": "un-?pin|取消置顶",
    "play": "play|listen to|播放",
    "download": "download|下载",
    "archive": "archive|归档",
    "share": "share|分享",
    "flag": "flag",
    "call": "call|ring|呼叫",
    "follow": "follow|关注",
    "unfollow": "un-?follow|取消关注",
    "block": "block|屏蔽",
    "unblock": "un-?block|取消屏蔽",
    "add to cart": "(?:加入|加到|添加到|放进|放入)购物车里?",
}
_VERB = "|".join(_ACTIONS.values())
_ANOTHER_ACTION = re.compile(rf" and (?:{_VERB}|mute|forward) (?:it|him|her|them|the)\b", re.IGNORECASE)
_MESSAGE = r"(?:e-?mail|mail|message)"
_A_MESSAGE = rf"(?:\S+['’]s (?:\w+ )?{_MESSAGE}|(?:the |an? )?(?:\w+ )?{_MESSAGE} (?:from|by|that|sent by) .+?)"
_RECIPIENT = r"(?P<value>(?:(?! (?:from|with|and|but|saying|about|in) |,).)+)"
_ANSWER = r"(?:reply|respond|answer|write back)"
# Actions that take a value, with the words that give it to their form.
_WITH_A_VALUE = {
    ("reply", "saying"): [
        rf"{_ANSWER}(?: with)? (?P<value>(?:the \w+ )?{QUOTED}) to (?P<row>.+)",
        rf"{_ANSWER}(?: to)? (?P<row>.+?)"
        r"(?:,? (?:with|(?:by )?saying|and say|(?:and tell|telling) (?:him|her|them))[,:]?|:) (?P<value>.+)",
        r"回复(?P<row>.+?)(?:说[:：]?|[:：])(?P<value>.+)",
    ],
    ("forward", "to"): [
        rf"forward (?!to )(?P<row>.+?)(?: on| over| along)? to {_RECIPIENT}",
        rf"forward (?:to )?(?P<value>(?-i:[A-Z]\w+)|\S+@\S+) (?P<row>{_A_MESSAGE})",
        rf"(?:send|pass) (?P<row>{_A_MESSAGE})(?: on| over| along)? to {_RECIPIENT}",
        r"[把将](?P<row>.+?)转发[给到](?P<value>.+)",
    ],
    ("rename", "named"): [
        rf"rename (?P<row>.+) (?:to|as) (?P<value>{QUOTED})",
        rf"rename (?P<row>{QUOTED}) (?:to|as) (?P<value>.+)",
        r"rename (?P<row>(?:(?! to | as ).)+) (?:to|as) (?P<value>(?:(?! to | as ).)+)",
        r"[把将](?P<row>.+?)(?:重命名|改名)[为成叫](?P<value>.+)",
    ],
}
_ROWS = [
    r"(?:add|put|save|move) (?P<row>.+?) (?:to|in|into) (?:the |my )?(?:shopping )?"
    r"(?P<list>cart|basket|bag|queue|wish ?list|favou?rites|bookmarks|trash|bin|archive)",
    r"(?:mark|make|set|flag) (?P<row>.+?) (?:as )?(?:an? )?(?P<mark>favou?rite|starred|important|(?:un)?read)",
    r"(?:remove|take) the (?P<undone>star|like|bookmark|pin) (?:from|off) (?P<row>.+)",
    rf"(?P<verb>{_VERB})(?: |(?<![a-z])(?:一下)?)(?P<row>.+)",
    rf"[把将给](?P<row>.+?)给?(?P<verb>{_VERB})(?:一下|起来|了)?",
]
_LISTS = {"trash": "delete", "bin": "delete", "archive": "archive", "bookmarks": "bookmark"}
_NO_ROW = re.compile(r"^(?:it|them|this|that)$|\b(?:all|every\w*|each|account)\b|^它|所有|全部|账[号户]", re.IGNORECASE)
FINDS_IT_FIRST = re.compile(
    rf"(?:find|look for|locate|找到) ?(?P<row>.+?)(?:,? and |, |并且?)(?:{TAP} [^,]+? to )?(?P<request>.+)",
    re.IGNORECASE,
)
_IT = re.compile(rf"{QUOTED}|(?P<it>\b(?:it|them|him|her|(?:that|this|the) {_MESSAGE})\b|它)")


def row_request(words: str) -> say.ActOn | None:
    """Return the request that some words make, or None. "Find X and delete it" is read as "delete X"."""
    direct = re.sub(r"(?i)^take (.+) out of (?=the |my )", r"remove \1 from ", words)
    if first := FINDS_IT_FIRST.fullmatch(words):
        request = re.sub(rf"^({_ANSWER})(?= (?:with|saying) )", r"\1 to it", first["request"])
        it = next((found for found in _IT.finditer(request) if found["it"]), None)
        direct = f"{request[: it.start()]}{first['row']}{request[it.end() :]}" if it else f"{request} {first['row']}"
        if not (it or re.fullmatch(_VERB, request, re.IGNORECASE)):
            return None
    act = _with_a_value(words, direct) or _plain_action(words, direct)
    return None if act is None or _NO_ROW.search(re.sub(QUOTED, "", act.row)) else act


def _with_a_value(words: str, direct: str) -> say.ActOn | None:
    for (action, lead), patterns in _WITH_A_VALUE.items():
        if found := _first_match(patterns, direct):
            value = value_in(re.sub(r",? and (?:send|save) it$", "", found["value"]))
            if value == unquote(value) and re.search(rf"^(?:the|an?|your|my|that) |{QUOTED}", value):
                return None  # it describes a text, and does not give one
            if value == unquote(value) and _ANOTHER_ACTION.search(value):
                return None
            part = f"{lead} {value}" if value != unquote(value) else f"{lead} “{value}”"
            form = (
                say.Fill(words, "create", "", (part,))
                if action == "rename"
                else say.Fill(words, "send", action, (part,))
            )
            return say.ActOn(words, action, found["row"], form)
    return None


def _plain_action(words: str, direct: str) -> say.ActOn | None:
    if not (found := _first_match(_ROWS, direct)):
        return None
    said = {name: (text or "").lower() for name, text in found.groupdict().items()}
    if verb := said.get("verb"):
        action = next(action for action, verbs in _ACTIONS.items() if re.fullmatch(verbs, verb))
    elif undone := said.get("undone"):
        action = f"un{undone}"
    elif (name := said.get("list") or said["mark"]).startswith("favo"):
        action = "favourite"
    elif said.get("list"):
        action = _LISTS.get(name, f"add to {name}")
    else:
        action = "star" if name in ("starred", "important") else f"mark as {name}"
    return say.ActOn(words, action, found["row"].strip())


def _first_match(patterns: list[str], words: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(pattern, words, re.IGNORECASE) for pattern in patterns)), None)
