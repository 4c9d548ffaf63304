"""Recognise the clauses that name a goal, rather than spell out a step."""

from __future__ import annotations

import re
from dataclasses import replace

from agent.language import instructions as say
from agent.language.grammar import QUOTED, parse
from agent.language.instructions import Clause, Instruction
from agent.language.sensitive_actions import mentioned_acts

POLITE = re.compile(
    r"^(?:(?:can|could|would|will) you |go ahead and |please |just |so "
    r"|麻烦你?|请|帮我|给我|替我|带我|让我)+|,? please$",
    re.I,
)
WISH = re.compile(
    r"(?:i(?: just| also)? (?:want|need|wish|would like|have)|i[’']d like|i[’']m trying|let me|help me|let[’']s)"
    r"(?: to)? |我?(?:想要?|需要|打算|准备)|我要",
    re.IGNORECASE,
)
_SHOW = re.compile(
    r"(?:show(?: me)?|display|view|see|find(?: me| out)?|locate|look (?:at|for|through)|(?:bring|pull|call) up|read"
    r"|browse"
    r"|(?:take|get|bring) me(?: to)?|get to|reach|tell me|give me|know|learn|figure out|list|review|visit|access"
    r"|check out"
    r"|(?:have|take) a look at) |(?:查看|看看|看|查查|查询|查找|查|找到|找出|找找|找|显示|展示|调出|列出|浏览|了解"
    r"|知道|告诉我)(?:一?下)?",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"^(?:(?:check|see|find out|look up|tell me|know) )?(?:which|what|where|when|who|how|whether|if|is|are|does"
    r"|do i|am i)\b"
    r"|^check (?:my|on) |[?？]$|哪|什么|多少|是否|是不是|有没有|怎么|还是|[吗呢]$",
    re.IGNORECASE,
)
_WHERE = re.compile(r"where (?:can|do) i (?:see|view|find|read|check) (.+)", re.IGNORECASE)
_A_PAGE = re.compile(r"..(?:页面|界面|设置)$|. (?:page|tab|settings)$", re.IGNORECASE)  # and so no switch
_GO = re.compile(r"(?:open(?: up)?|(?:go|navigate|switch|head) (?:to|into)) |打开|进入|切换到|前往|去", re.IGNORECASE)
# A place told by what it is for, rather than by its label.
_BY_PURPOSE = re.compile(
    r" (?:for \w+ing|where|(?:that|which) \w+s|(?:i|you) can)\b|(?:page|screen|form|dialog) (?:to|for|with) "
    r"|的(?:那个)?(?:页面|界面|地方|窗口|对话框)$",
    re.IGNORECASE,
)
# When no value is given, these requests can only mean going to the screen where that is done.
_OPEN_ENDED = re.compile(
    r"(?:change|edit|adjust|manage|configure|customi[sz]e|set up|(?:start|begin) (?:a new|\w+ing)) (?!.* to )"
    r"|(?:修改|更改|调整|管理|编辑)(?!.*[为成到])",
    re.IGNORECASE,
)
_ENDS_IN_A_FORM = re.compile(
    rf"{_OPEN_ENDED.pattern}|(?:sign|log) ?(?:in|up)|register|search through "
    r"|(?:add|create|write|compose|set) (?:an?|new) |登录"
    rf"|注册|新建|写",
    re.IGNORECASE,
)
_REMARK = re.compile(r"(?:i|i[’']\w+|my|it[’']s|it is|this)\b|我|.*太.+了$", re.IGNORECASE)
_ASIDE = re.compile(
    r",? (?:so(?: that)? (?:i|we)|because|since|in order to) |,\s*(?=(?:i|show|find|bring|take|get|let|where|what|which"
    r"|how)\b)|\s[-–—]\s|[:?？]\s*(?=\S)",
    re.I,
)
_ANOTHER_ACT = re.compile(
    r",? and (?=(?:add|buy|pay|send|save|delete|remove|clear|share|show|find|make|reply|forward"
    r"|\w+ (?:it|them))\b)",
    re.I,
)
_ABOUT_A_SETTING = re.compile(r"setting\b|option\b|^(?:find|check|read|tell)|查|看看|设置项", re.IGNORECASE)
_WANTS_A_STATE = re.compile(r"\b(?:want|need|like) (?!to ).+ (?:on|off)$", re.IGNORECASE)
_CLAIM = re.compile(
    r"(?:check|verify|confirm) (?:whether|if) (?!.* or )(?P<thing>.+?) (?:is|are)(?P<no> not|n[’']t)? (?P<state>.+?)\??"
    r"|(?:检查|确认|验证)(?:一下)?(?P<东西>.+?)(?:是否|是不是|有没有)(?:已经?)?(?P<状态>.+?)了?",
    re.IGNORECASE,
)
_HOLDING = re.compile(
    r"(?P<a>.+?) (?:with (?=.+ in it$|[A-Z\"“])|containing |(?:that|which) (?:has|holds|contains) )"
    r"(?P<b>.+?)(?: in it)?"
    r"|(?:含有|包含|装有|里面有|有)(?P<d>.+)的(?P<c>.+)"
)
_STEPS = (say.Tap, say.Type, say.Select, say.Scroll, say.SwipeOn, say.Drag, say.ScrollTo, say.Do, say.PickDate)


def with_goals(clauses: list[Clause]) -> list[Clause]:
    """Turn the clauses that name a goal into `Find` instructions.

    Among spelt-out steps, a clause is a goal only if it can be nothing else. Without them, remarks become hints.
    """
    clauses = [_as_claim(clause) for clause in clauses]
    if any(isinstance(c.instruction, _STEPS) and not _QUESTION.search(c.words) for c in clauses):
        return [_among_steps(clause) for clause in clauses]
    read: list[Clause] = []
    remarks: list[str] = []
    for clause in (part for whole in clauses for part in _parts(whole)):
        if re.fullmatch(r"(?i)(?:show|tell) me|给我看看|告诉我", clause.words) and read:
            continue
        first = all(isinstance(earlier.instruction, say.Go | say.Within) for earlier in read)
        if instruction := _as_goal(clause, first):
            read.append(Clause(clause.words, instruction))
        else:
            remarks.append(WISH.sub("", clause.words, count=1))
    if not remarks:
        return read
    match read[-1].instruction if read else None:
        case say.Find() as goal:
            return [*read[:-1], replace(read[-1], instruction=replace(goal, reason=" ".join(remarks)))]
        case say.Go(name) if not WISH.match(clauses[-1].words):
            return [*read[:-1], replace(read[-1], instruction=say.Find(name, " ".join(remarks)))]
        case say.Switch() | say.Choose() | say.Fill() | say.ActOn() if not any(map(_asks_for_more, remarks)):
            return read
        case None | say.Go() | say.Within() if _ENDS_IN_A_FORM.match(remarks[-1]) and not mentioned_acts(remarks[-1]):
            return [*read, Clause(clauses[-1].words, say.Find(remarks[-1], " ".join(remarks[:-1])))]
    return clauses


def _asks_for_more(remark: str) -> bool:
    return bool(mentioned_acts(remark) or _ENDS_IN_A_FORM.match(remark) or parse(remark))


def _as_claim(clause: Clause) -> Clause:
    """Read "check whether X is V" as a check, which fails if it is not so. A plain question passes with any answer."""
    if not (claim := _CLAIM.fullmatch(POLITE.sub("", clause.words))):
        return clause
    thing, state = claim["thing"] or claim["东西"], claim["state"] or claim["状态"]
    switch = parse(f"check that X is {state}" if claim["state"] else f"确认X已{state}")
    if isinstance(switch, say.ExpectSwitch):
        return Clause(clause.words, say.ExpectSwitch(thing, switch.on != bool(claim["no"])))
    if claim["no"]:
        return Clause(clause.words, say.Expect(f"{thing} is not {state}"))
    if place := re.fullmatch(r"(?:in|on) (.+)|在(.+?)[里中]?", state):
        return Clause(clause.words, say.Find(place[1] or place[2], holding=thing))
    return Clause(clause.words, say.Find(thing, reads=True, holding=re.sub("^set to ", "", state)))


def _is_by_purpose(words: str) -> bool:
    return bool(_BY_PURPOSE.search(re.sub(QUOTED, "", words)))


def _among_steps(clause: Clause) -> Clause:
    is_goal = isinstance(clause.instruction, say.Go) and _is_by_purpose(clause.words)
    asks = isinstance(clause.instruction, say.Named) and re.match(r"(?i)show me |find out |take me ", clause.words)
    return Clause(clause.words, _find(clause.words)) if is_goal or asks else clause


def _parts(clause: Clause) -> list[Clause]:
    if not isinstance(clause.instruction, say.Named | say.Go) or re.search(QUOTED, clause.words):
        return [clause]
    parts = [part for piece in _ANOTHER_ACT.split(clause.words) for part in _asides(piece)]
    return [clause] if len(parts) == 1 else [Clause(part, parse(part) or say.Named(part)) for part in parts]


def _asides(words: str) -> list[str]:
    parts = []
    while cut := _ASIDE.search(words):
        parts.append(words[: cut.start()])
        words = words[cut.end() :]
        if re.search("[a-z]", cut[0]):
            return [*parts, f"I {words}"]
    return [*parts, words]


def _as_goal(clause: Clause, first: bool) -> Instruction | None:
    """Return the instruction that a clause stands for, or None if it is only a remark."""
    if isinstance(clause.instruction, say.Find | say.Fill | say.ActOn | say.ExpectSwitch):
        return clause.instruction
    words = POLITE.sub("", clause.words)
    wish = WISH.match(words)
    words = words[wish.end() :] if wish else words
    step = clause.instruction if words == clause.words else parse(words.rstrip("?？")) or say.Named(words)
    if isinstance(step, say.Avoid | say.Within):
        return step
    if isinstance(step, say.Named) and _REMARK.match(words) and not _QUESTION.search(words):
        return None
    is_request = words != clause.words  # "can you …?" is no question
    if _QUESTION.search(words.rstrip("?？") if is_request else words) and not isinstance(
        step, say.Search | say.ExpectSwitch
    ):
        return _find(words)
    if isinstance(step, say.Go):
        place = replace(step, may_switch_on=False) if _A_PAGE.search(step.name) else step
        return _find(words) if _is_by_purpose(words) else place
    if (_SHOW.match(words) or re.match("把.+(?:[调找显]示?出来|给我看)", words)) and (
        isinstance(step, say.Named) or (first and isinstance(step, say.Expect))
    ):
        return _find(words)
    if not isinstance(step, say.Named):
        return step
    if wish:
        return parse(f"turn {words}") if _WANTS_A_STATE.search(wish[0] + words) else None
    return _find(words) if _OPEN_ENDED.match(words) and not mentioned_acts(words) else step


def _find(words: str) -> say.Find:
    if place := _WHERE.fullmatch(words.rstrip("?？")):
        return say.Find(place[1])
    reads = bool(_QUESTION.search(words) or _ABOUT_A_SETTING.search(words))
    verb = _SHOW.match(words) or _GO.match(words) or re.match("(?i)(?:start|begin) ", words)
    what = words[verb.end() if verb else 0 :].rstrip("?？!！") or words
    if not _QUESTION.search(words) and (held := _HOLDING.fullmatch(what)):
        return say.Find(held["a"] or held["c"], holding=held["b"] or held["d"])
    return say.Find(what, reads=reads)
