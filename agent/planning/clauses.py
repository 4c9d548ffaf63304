"""Cut a task into clauses. Labels hold commas and "and" too, so those cut only where a verb follows."""

from __future__ import annotations

import re

from agent.planning import instructions as say
from agent.planning.grammar import QUOTED, RAW, carried_on, parse
from agent.planning.instructions import Clause, Instruction

_THEN = r"and then|and after that|and finally|after that|afterwards|finally|then"
_SURE_CUT = (
    rf"\s*[\n;；。，]\s*|(?<!\b[A-Z])(?<!\b(?:No|Mr|Dr|St))\.\s+(?=[A-Z])|,?\s+(?i:{_THEN}),?\s+"
    r"|然后再?|接着|随后|并且"
    r"|(?:之后|后)?[再并](?=点|选|按|打开|进入|输入|搜|[把将]|关|开|切|返回|长按|等|确认|添加|加入|提交|保存)"
)
_WEAK_CUT = r",\s+(?:and\s+)?|(?<!press)(?<!tap)(?<!touch)\s+and\s+"
_PATH_CUT = r"\s*(?:->|→|›|»)\s*|\s+>\s+|(?<=[^\x00-\x7f])>"
_FILLER = re.compile(
    rf"^(?:\d+[.)]\s+|[-*]\s+|(?:{_THEN}|first|next,|now|please|and),?\s+|首先|最后|先|再|请(?!勿)|帮我)+", re.I
)
_PURPOSE = re.compile(r",? so (?:that|the|it|you|I|we) .+")
_PLACE = re.compile(
    r"(?:in|inside|using) (?:the )?(?P<a>.+?)(?: app)?"
    r"(?:[,:]\s*|\s+(?=(?:open|go|tap|press|click|search|turn|switch) )|$)"
    r"|(?P<b>[A-Z][\w.&-]*(?: [A-Z][\w.&-]*){0,2}):\s+"
    r"|在(?P<c>.+?)(?:应用|app)?(?:[里中上]面?(?=$|点|选|打开|进入|搜|[把将]|切|开启|关)|(?=搜索[^框栏]))",
    re.IGNORECASE,
)
# Unquoted text to type ends where one of these begins, or "search for tea and buy it" would pass without buying.
_OTHER_VERBS = re.compile(
    r"(?:add|buy|pay|send|save|submit|sign|log|place|remove|delete|play|share|confirm|order|book|read|show|find|install"
    r"|download|follow|call|make|create|sort|filter|check|accept|continue|cancel|finish|tell|get|take|view|start)\b"
)


def split_task(task: str) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in _cut(task.strip(), _SURE_CUT)[::2]:
        sentence = _FILLER.sub("", sentence.strip())
        if not sentence.startswith("INPUT "):
            sentence = re.sub(r"(?<=[^.])\.$", "", sentence)
        if (place := _PLACE.match(sentence)) and not isinstance(parse(sentence), say.Type):
            name = place["a"] or place["b"] or place["c"]
            clauses.append(Clause(place[0].strip(" ,:"), say.Within(name)))
            sentence = sentence[place.end() :]
        types = re.match(RAW, sentence) or isinstance(parse(sentence), say.Type)
        segments = [sentence] if types else _cut(sentence, _PATH_CUT)[::2]
        for segment in segments:
            for words in _phrases(segment):
                previous = clauses[-1].instruction if clauses else None
                clauses.append(Clause(words, _instruction(words, previous, in_path=len(segments) > 1)))
    return clauses


def _instruction(words: str, previous: Instruction | None, in_path: bool) -> Instruction:
    instruction = parse(words)
    if isinstance(instruction, say.Tap | say.Go):
        instruction = parse(_PURPOSE.sub("", words))
    if in_path and not instruction:
        return say.Tap(words) if isinstance(previous, say.Tap | say.Go) else say.Go(words, inward=True)
    return instruction or carried_on(words, previous)


def _phrases(segment: str) -> list[str]:
    first, *rest = _cut(segment, _WEAK_CUT)
    phrases = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        words = _FILLER.sub("", piece)
        previous = parse(phrases[-1])
        has_a_name = isinstance(previous, say.Tap | say.Go | say.Switch | say.Reach) or re.match("INPUT ", phrases[-1])
        is_free_text = isinstance(previous, say.Type | say.Search | say.Choose | say.Expect)
        ends = not (has_a_name or is_free_text or previous is None) or (is_free_text and _OTHER_VERBS.match(words))
        closed = is_free_text and re.search(rf"{QUOTED}$", phrases[-1])
        if _has_a_verb(words) or (ends and not re.match(r"\d{4}\b", words)) or closed:
            phrases.append(words)
        else:
            phrases[-1] += joint + piece
    return [phrase for phrase in phrases if phrase]


def _has_a_verb(words: str) -> bool:
    return bool(re.match(RAW, words) or parse(words) or re.match(r"in [A-Z]\w+ (?:type|enter) ", words))


def _cut(text: str, cuts: str) -> list[str]:
    """Pieces and the cuts between them, alternating. Quotes and coordinates are never cut."""
    parts, start = [], 0
    for found in re.finditer(rf"{QUOTED}|\[[^\]]*\]|(?P<cut>{cuts})", text):
        if found["cut"]:
            parts += [text[start : found.start()], found["cut"]]
            start = found.end()
    return [*parts, text[start:]]
