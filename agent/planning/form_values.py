"""Match the parts of a request, such as "named Ann" or "in first class", to the controls of a form."""

from __future__ import annotations

import re

from agent.exploration.goal import Words
from agent.exploration.safe_to_tap import is_a_search_box, is_option
from agent.language import instructions as say
from agent.language.clauses import cut
from agent.language.dates import read_date
from agent.language.grammar import QUOTED, parse, unquote
from agent.language.instructions import Instruction
from agent.language.requests import PREPOSITIONS, names_and_values
from grounding.perception.controls import Control, Controls
from grounding.text.comparison import contradicts
from grounding.text.words import compact, has_han

_ITS_NAME = "title, name, subject"
# The fields that a word may stand for, where none has that word for its label.
_STANDS_FOR = {
    "named|called|titled|entitled|name|title|名为|名叫|叫做?|名字|名称|标题": _ITS_NAME,
    "from": "origin, departure, start",
    "to": "destination, recipient, arrival, 收件人",
    "about|主题": "subject, topic, title",
    "saying|that says|text|body|content|message|内容|正文": "message, body, text, content, note, comment, 正文",
    "as|user|login|account|账号": "username, email, user, account",
    "on": "date, day",
    "at": "time, location, place",
    "by": "author, artist",
    "in|near": "location, city, place",
}
_IDLE_IN_A_NAME = re.compile(r"number|address|field|box|line|号码|地址", re.IGNORECASE)
_PREPOSITION = re.compile(rf"(?:{PREPOSITIONS})$", re.IGNORECASE)
_SAYING = re.compile(r"saying |that says ", re.IGNORECASE)
_PROSE = re.compile(r"about|saying|that says|subject|message|text|body|note|comment|description", re.IGNORECASE)
_WITHOUT = re.compile(r"^(?:without|no|not) |^(?:不要?|关闭)| (?:off|disabled|unchecked)$", re.IGNORECASE)
_AROUND_AN_OPTION = re.compile(
    r"^(?:(?:make|mark|set|flag|label|keep) (?:it|them) |(?:as|in|for|to|an?|the|my) |开启|设为|并)+"
    r"| (?:turned |switched )?(?:on|enabled|checked|ticked)$",
    re.IGNORECASE,
)
_GLUED = re.compile(r"(?<=[a-z])(?=[A-Z\d])")


def steps_for(part: str, form: Controls) -> list[Instruction] | None:
    """Return the steps that give the form what a part asks for. None unless every word of it finds its place."""
    pieces = [] if _SAYING.match(part) else cut(part, rf"\s+(?=(?:{PREPOSITIONS}) )")
    for middle in range(1, len(pieces), 2):
        first = _one_value("".join(pieces[:middle]), form)
        if first and (rest := steps_for("".join(pieces[middle + 1 :]), form)):
            return first + rest
    return _one_value(part, form)


def search_steps(query: str, form: Controls) -> list[Instruction] | None:
    """Return the steps that spread a query, such as "Thai restaurants in Leeds", over the fields of a search form.

    Its first words need not name their field, if only one is left. None unless every part finds a field of its own.
    """
    head, *parts = cut(query, rf"\s+(?=(?:\w+ed )?by |(?!by )(?:{PREPOSITIONS}|near|with) )(?:(?<!ed )|(?!by ))")[::2]
    steps: list[Instruction] = []
    for part in parts:
        # "Directed by" is for the director, and "from year" for the year.
        readings = [part, *(re.sub(r"^(\w+)ed by", rf"\1{end}", part) for end in ("or", "er")), part.partition(" ")[2]]
        if not (found := next(filter(None, (_one_value(reading, form) for reading in readings)), None)):
            return None
        steps += found
    taken = [step.field for step in steps if isinstance(step, say.Type)]
    free = [field for field in fields_of(form) if not set(field.texts) & set(taken)]
    said = [text for item in form.items for text in item.texts]
    quality, _, kind = head.rpartition(" ")
    value = (quality if Words(kind).are_all_in(*said) else head).strip()
    if value == head and quality and unquote(head) == head:
        return None  # "fantasy films" may be the value, or only "fantasy"
    if not parts or len(set(taken)) < len(taken) or (value and (len(free) != 1 or not free[0].texts)):
        return None
    return [*steps, say.Type(unquote(value), _description(free[0], ""))] if value else steps


def fields_of(form: Controls) -> list[Control]:
    """The text fields of a form, from the top. A search box is none."""
    fields = (item for item in form.items if item.role == "field" and any(node.editable for node in item.nodes))
    return sorted((item for item in fields if not is_a_search_box(item)), key=lambda item: item.box.y1)


def caption_of(item: Control) -> str:
    """A control's label without its value, which a web page may run into it: "Passengers1 adult"."""
    return _GLUED.split(item.label, maxsplit=1)[0] if item.role == "link" else item.label


def control_named(name: str, items: list[Control]) -> Control | None:
    """Return the one control whose label has every word of the name. A label that says no more comes first."""
    words = [word for word in ([name] if has_han(name) else name.split()) if not _IDLE_IN_A_NAME.fullmatch(word)]

    def has_every_word(label: str) -> bool:
        if has_han(name) and has_han(label):  # a shorter name may end in the middle of a word
            return len(name) > 1 and name in label
        return all(Words(word).share_in(label) == 1 for word in words or [name]) and not contradicts(name, label)

    labels = {item: [caption_of(item), *item.texts[1:] * (item.role == "field")] for item in items if item.texts}
    fitting = [item for item in labels if any(map(has_every_word, labels[item]))]
    spelt = [item for item in fitting if compact(name) in map(compact, labels[item])]
    best = spelt or [item for item in fitting if Words(caption_of(item)).are_all_in(name)] or fitting
    best = [item for item in best if item.role == "field"] or best
    return best[0] if len({caption_of(item) for item in best}) == 1 else None


def _one_value(part: str, form: Controls) -> list[Instruction] | None:
    return _typed(part, form) or _option(part, form) or _chosen(part, form)


def _typed(part: str, form: Controls) -> list[Instruction] | None:
    fields = fields_of(form)
    for name, value in names_and_values(part):
        is_quoted = value != unquote(value)
        # "Turin in first class" and "Standup at 10" hold another value, though "Trip to Rome" is one name.
        joints = set(re.findall(rf" ({PREPOSITIONS}) ", re.sub(QUOTED, "Q", value)))
        if not _PROSE.fullmatch(name) and joints - (set() if _PREPOSITION.match(name) else {"to", "of"}):
            continue
        if field := control_named(name, fields) or _stood_for(name, value, fields):
            amount = None if is_quoted else re.fullmatch(r"([\d.,]+) ?([^\W\d].*)", value)
            unit = _option(amount[2], form) if amount else None
            text = amount[1] if amount and unit else unquote(value)
            return [say.Type(text, _description(field, name)), *(unit or [])]
    return None


def _description(field: Control, name: str) -> str:
    """What to call a field: its text that has the name, or else its hint, since a title may pass for its caption."""
    named = (text for text in field.texts if Words(name).share_in(text) == 1)
    hints = (node.hint for node in field.nodes if node.hint in field.texts)
    return next(iter([*named, *hints, *field.texts]), "the first field")


def _stood_for(name: str, value: str, fields: list[Control]) -> Control | None:
    meant = next((labels for words, labels in _STANDS_FOR.items() if re.fullmatch(words, name, re.IGNORECASE)), "")
    found = next(filter(None, (control_named(label, fields) for label in meant.split(", ") if label)), None)
    is_the_main_value = meant == _ITS_NAME or (name.lower() in ("of", "as", "at") and value[0].isdigit())
    is_all_there_is = len(fields) == 1 and bool(_SAYING.match(f"{name} "))
    return found or (fields[0] if fields and (is_the_main_value or is_all_there_is) else None)


def _option(part: str, form: Controls) -> list[Instruction] | None:
    """Read a part as the label of a switch, a checkbox or an option."""
    on, name = not _WITHOUT.search(part), unquote(_AROUND_AN_OPTION.sub("", _WITHOUT.sub("", part)))
    item = control_named(name, [item for item in form.items if item.role == "toggle"]) if name else None
    if item is None or Words(item.label).share_in(name) < 0.5:
        return None
    if is_option(item, form, None):
        return [say.Tap(item.label, selects=True)] if on else None
    return [say.Switch(item.label, on, ticks=True)]


def _chosen(part: str, form: Controls) -> list[Instruction] | None:
    """Read a part as a value for a picker, a slider or a group of options."""
    others = [i for i in form.items if i.role != "toggle" and not i.is_button and i.label not in form.titles]
    others = [item for item in others if item not in fields_of(form)]
    for name, value in names_and_values(part):
        name = "date" if name.lower() in ("on", "for") and read_date(value) else name
        if not _PREPOSITION.match(name) and (item := control_named(name, others)):
            step = parse(f'set "{name if has_han(name) else caption_of(item)}" to {value}')
            return [step] if step else None
    # "for 2 adults" belongs to the picker that now counts adults.
    if count := re.fullmatch(r"(?:for )?(\d+ (\w+))", part):
        counting = [i for i in others if i.role != "text" and re.search(r"\d", values := " ".join(i.texts))
                    and Words(count[2]).share_in(values) == 1]  # fmt: skip
        return [say.Choose(caption_of(counting[0]), count[1])] if len(counting) == 1 else None
    return None
