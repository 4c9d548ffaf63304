"""Recognise requests that take several steps: a form with its values, or a row to act on."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from agent.language import instructions as say
from agent.language.clauses import WITHHOLDING, cut
from agent.language.goal_parser import POLITE, WISH
from agent.language.grammar import QUOTED
from agent.language.instructions import Clause, Instruction, Purpose
from agent.language.row_requests import FINDS_IT_FIRST, row_request

PREPOSITIONS = "from|to|for|in|on|at|as|by|of|about|saying|that says"
_NAMED = "named|called|titled|entitled|名为|名叫|叫做?"
_THING = rf"(?P<thing>(?:(?!(?:{PREPOSITIONS}|{_NAMED}|with|and|it|them|all)\b)(?-i:[a-z][a-z-]*)\b ?){{1,4}})"
_THING_ZH = "联系人|笔记|便签|待办(?:事项)?|任务|提醒|日程|闹钟|歌单"  # no space tells these from a name after them
_REST = r"(?P<rest>.*)"
_ONE = "(?:一?[个条篇封位张份项])?(?:新的?)?"
_MESSAGE = r"(?P<thing>e-?mail|mail|message|text|note)"
_FORMS: dict[str, Purpose] = {
    rf"(?:fill(?: in| out)?|complete) (?:the |this )?(?P<thing>.*?) ?(?:form|fields|details)\b{_REST}": "fill",
    rf"填写?(?:一下)?(?P<thing>.*?)表单{_REST}": "fill",
    rf"(?:sign|log) ?(?:me )?(?:in|on)\b{_REST}|(?:使?用|以)(?P<first>.+?)来?登录|登录": "sign in",
    rf"(?:sign ?up|register)\b{_REST}|(?:使?用|以)(?P<first>.+?)来?注册|注册": "sign up",
    rf"send (?:an? )?(?:new )?{_MESSAGE}\b{_REST}": "send",
    rf"send (?P<to>\S+(?: \S+)?) an? {_MESSAGE}\b{_REST}": "send",
    rf"(?P<thing>e-?mail|message|text) (?P<to>\S+@[^\s,]+|(?-i:[A-Z]\w+)){_REST}": "send",
    rf"给(?P<to>.+?)发送?{_ONE}(?P<thing>邮件|消息|短信|信息){_REST}": "send",
    rf"(?:add|save) (?P<name>.+?) (?:as an? (?:new )?|to (?:my |the )?(?=[a-z -]*(?:s|\blist)\b))"
    rf"{_THING}{_REST}": "create",
    r"(?:(?:add|create|(?:make|start)(?! the )|write|compose|set up|schedule|book|reserve|log|record) "
    r"(?:(?:an?|another|my) )?(?:new )?|new )"
    rf"{_THING}{_REST}": "create",
    rf"(?:新建|创建|添加|新增|写|记录?|建){_ONE}(?:(?P<first>(?:{_NAMED}|.{{2,3}}[为是]).+)的)?"
    rf"(?P<thing>{_THING_ZH}|[一-鿿]{{1,6}}?(?=[:： ]|{_NAMED}|{QUOTED}|$)){_REST}": "create",
    rf"(?:search(?: for)?|look for|find(?: me)?) (?:an? |the )?{_THING}(?P<rest>from (?:(?! and ).)+ to .+)": "search",
}
_BETWEEN_PARTS = (
    r"(?i:[,;]\s+(?!\d{4}\b)(?:and |with )?|(?:^|\s+)(?:and with|and|with|using)\s+|\s+(?=without ))"
    r"|、|(?<=[!-~”」])\s*和"
)
_SENDS_IT = re.compile(
    r"(?:save|submit|send|create|confirm)(?: it| that| the (?-i:[a-z]+))?|保存|提交|发送|发出去|创建", re.IGNORECASE
)
_A_FORMS_BUTTON = re.compile(
    r"\b(?:save|saving|submit|send|sending|create|add|done|ok|cancel|search|(?:log|sign) ?(?:in|up))\b"
    r"|保存|提交|发送|完成|确定|取消|登录",
    re.IGNORECASE,
)
# "I want to sign up, take me there" says why a screen is wanted, and gives no value.
_WANTS_A_SCREEN = re.compile(
    r"(?:^|, | and | so )(?:(?:take|show|bring|get) me|bring up|where|how)\b|(?:页面|界面|地方)$|带我|在哪|怎么",
    re.IGNORECASE,
)
_JOINT = re.compile(r"\s*(?:(?:is|of|as|set to|to|should be|saying)\s+|[:：=]|[是为叫]|填写?|写|选择?)?\s*")
_LONGEST_NAME = 4  # words, or twice as many Chinese characters


def with_requests(clauses: list[Clause]) -> list[Clause]:
    """Turn the clauses that ask for a form to be filled, or for something to be done to a row, into one each."""
    pending = deque(clauses)
    read: list[Clause] = []
    while pending:
        clause = pending.popleft()
        words = _plain(clause.words)
        if pending and isinstance(clause.instruction, say.Named):
            both = f"{words}{' and ' if pending[0].words.isascii() else '并'}{_plain(pending[0].words)}"
            if FINDS_IT_FIRST.fullmatch(both) and not FINDS_IT_FIRST.fullmatch(words) and row_request(both):
                clause, words = Clause(both, say.Named(both)), both
                pending.popleft()
        if read and isinstance(search := read[-1].instruction, say.Search):
            named = f"{words} ".replace(" it ", f" {search.query} ").strip()
            if isinstance(clause.instruction, say.Named) and (act := row_request(named)):
                read.append(Clause(clause.words, replace(act, words=words)))
                continue
        if isinstance(clause.instruction, say.Named | say.Choose | say.Type) and (act := row_request(words)):
            clause = Clause(clause.words, act)
        elif form := _form(words, clause.instruction):
            clause = _with_what_follows(clause, form, pending)
        read.append(clause)
    return [_sent_as_told(clause, read[:at], read[at + 1 :]) for at, clause in enumerate(read)]


def names_and_values(part: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a part of a request as a field's name and its value, the longest name first."""
    part = re.sub(r"^(?:(?:set|put|use|enter|the|an?|its|my|your|their) |[把将])+", "", part, flags=re.IGNORECASE)
    if last := re.fullmatch(rf"({QUOTED}|.+) (?:as|in|into|for) (?:the|its|my) ([\w -]+)", part):
        yield last[2], last[1]
    unquoted = re.split(QUOTED, part)[0]
    ends = [found.end() for found in re.finditer(r"[一-鿿]|[A-Za-z][A-Za-z-]*(?![\w@.-])", unquoted)]
    for end in reversed(ends[: _LONGEST_NAME * (1 if unquoted.isascii() else 2)]):
        joint = _JOINT.match(part, end)
        if joint and (value := part[joint.end() :]):
            yield part[:end], value


def _plain(words: str) -> str:
    """Return a request without "could you" and "I want to"."""
    words = POLITE.sub("", words).rstrip("?？!！")
    wish = WISH.match(words)
    return words[wish.end() :].removeprefix("you to ") if wish else words


def _form(words: str, instruction: Instruction) -> say.Fill | None:
    if not isinstance(instruction, say.Named | say.Search | say.Type | say.Choose):
        return None
    for pattern, purpose in _FORMS.items():
        if found := re.fullmatch(pattern, words, re.IGNORECASE):
            said = {name: (text or "").strip(" ,") for name, text in found.groupdict().items()}
            rest, thing = said.get("rest", ""), said.get("thing", "")
            if said.get("name") and thing == "list":  # "add Milk to the list" makes no list
                thing = ""
            if purpose == "create" and re.match("to [a-z]", rest):  # "a reminder to call Ann"
                rest = f"named {rest[3:]}"
            # A value that stands right after the thing, as in `a note "Milk"`, is its name.
            is_a_name = purpose == "create" and re.match(rf"(?:[:：]\s*)?{QUOTED}|[A-Z\d]|[:：].(?!.*, )|[一-鿿]", rest)
            lead = "named " if is_a_name and not re.match(_NAMED, rest) else ""
            given = [
                said.get("to") and f"to {said['to']}",
                said.get("name") and f"named {said['name']}",
                said.get("first"),
                lead + rest.lstrip(":： "),
            ]
            parts = tuple(part for text in given if text for part in _parts(text))
            otherwise = instruction if isinstance(instruction, say.Search) else None
            return say.Fill(words, purpose, thing, parts, (), purpose != "fill", otherwise)
    return None


def _parts(text: str) -> list[str]:
    return [part.strip() for part in cut(text, _BETWEEN_PARTS)[::2] if part.strip()]


def _with_what_follows(head: Clause, form: say.Fill, pending: deque[Clause]) -> Clause:
    """Take in the clauses that give the form more values. With no value at all, the head stays what it was."""
    taken: list[Clause] = []
    for clause in pending if not form.otherwise else ():
        step, words = clause.instruction, _plain(clause.words)
        if isinstance(step, say.Named) and not row_request(words) and not _form(words, step):
            form = replace(form, parts=(*form.parts, *_parts(words)))
        elif _sets_a_value(step) and not _form(words, step):
            form = replace(form, steps=(*form.steps, step))
        else:
            break
        taken.append(clause)
        if _SENDS_IT.fullmatch(words):
            break
    values = tuple(part for part in form.parts if not _SENDS_IT.fullmatch(part))
    wants_a_screen = any(_WANTS_A_SCREEN.search(re.sub(QUOTED, "", clause.words)) for clause in [head, *taken])
    if wants_a_screen or not (values or (form.steps and form.purpose == "create")):
        return head
    for _ in taken:
        pending.popleft()
    submits = form.submits or values != form.parts
    return Clause(", ".join(clause.words for clause in [head, *taken]), replace(form, parts=values, submits=submits))


def _sent_as_told(clause: Clause, earlier: list[Clause], later: list[Clause]) -> Clause:
    """Leave a request's form unsent if the task says not to send it, or spells out that tap."""
    request = clause.instruction
    form = request.form if isinstance(request, say.ActOn) else request
    if not isinstance(form, say.Fill) or not isinstance(request, say.Fill | say.ActOn):
        return clause
    following = later[0].instruction if later else None
    is_first = not any(isinstance(each.instruction, say.Fill | say.ActOn) for each in earlier)
    around = [*later[:1], *(earlier if is_first else [])]
    is_held_back = any(re.fullmatch(WITHHOLDING, each.words) for each in around)
    sends_it = form is not request and isinstance(following, say.Named) and _SENDS_IT.fullmatch(later[0].words)
    if is_held_back or sends_it or (isinstance(following, say.Tap) and _A_FORMS_BUTTON.search(following.target)):
        form = replace(form, submits=False)
    elif later and _may_go_on(form, clause.words, later[0]):
        form = replace(form, unclear=later[0].words)
    return replace(clause, instruction=replace(request, form=form) if isinstance(request, say.ActOn) else form)


def _may_go_on(form: say.Fill, words: str, following: Clause) -> bool:
    """Whether the words after a request may be more of its message, or may be meant to hold its form back."""
    has_a_text = any(part.startswith("saying ") for part in form.parts)
    is_no_step = isinstance(following.instruction, say.Avoid | say.Named) or following.words.startswith("see ")
    is_a_message = has_a_text and is_no_step and not re.search(QUOTED, words)
    may_hold_back = isinstance(following.instruction, say.Avoid) and _A_FORMS_BUTTON.search(following.words)
    return is_a_message or bool(may_hold_back and form.submits)


def _sets_a_value(step: Instruction) -> bool:
    return isinstance(step, say.Type | say.Choose | say.Select | say.Switch | say.PickDate) or (
        (isinstance(step, say.Tap) and step.selects) or (isinstance(step, say.Go) and step.may_switch_on)
    )
