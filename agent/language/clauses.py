"""Cut a task into clauses. Labels hold commas and "and" too, so those cut only where a step follows."""

from __future__ import annotations

import re
from dataclasses import replace

from agent.language import instructions as say
from agent.language.grammar import QUOTED, RAW, TAP, carried_on, parse
from agent.language.instructions import Clause, Instruction

_THEN = r"and then|and after that|and finally|after that|afterwards|finally|then"
_VERB_ZH = r"点击|点开|选择|打开|进入|输入[^框法]|搜索[^框栏]|返回|长按|开启|关闭"
# Words that hold a form back. Unlike "don't send a copy", they speak of all of it.
WITHHOLDING = (
    r"(?i:(?:do not|don[’']?t|never|without) (?:(?:tap|press|click|hit)\w* (?:on )?(?:the )?)?"
    r"(?:sav(?:e|ing)|send(?:ing)?|submit(?:ting)?|(?:log|sign)\w* ?(?:in|up))"
    r"(?: (?:it|that|anything|button|(?:the )?(?:form|changes?|message|reply|e-?mail)))?(?: yet| for now)?)"
    r"|(?:不要|别|请勿)(?:点击?)?(?:保存|发送?|提交|登录)(?:出去)?"
)
_SURE_CUT = "|".join(
    [
        rf"(?:,? (?:but|and) |,? (?=without )|[，,]?(?:但是?|不过)先?)(?=(?:{WITHHOLDING})(?:[.。,，;]|$))",
        r"\s*[\n;；。，]\s*",
        rf"[,.]?\s+(?i:{_THEN}),?\s+",
        r"(?<!\b[A-Z])(?<!\b(?:No|Mr|Dr|St))\.\s+(?=[A-Z])",
        r"\s+(?=(?:\d+[.)]|Step \d+:) [A-Za-z])",
        r",\s*(?=[一-鿿])",
        r"然后再?|接着|随后|并且|(?<![合兼])并(?![行列排联]|购[^买]|发[^送布表])",
        rf"(?:之后|(?<![最售])后|(?<=[一-鿿])\s+)再?(?={_VERB_ZH})",
        r"再(?=点|选|按|打开|进入|输入|搜|[把将]|关|开|切|返回|长按|等|确认)",
    ]
)
_WEAK_CUT = r"(?i:[,.]\s+(?:and\s+)?|(?<!press)(?<!tap)(?<!touch)(?<!find)(?<!scroll to)\s+(?:and|&)\s+)"
_PATH_CUT = r"\s*(?:->|→|›|»)\s*|\s+>\s+|(?<=\w)>(?=\w)"
_NUMBERING = r"\d+[.)]\s+|\d+、|step \d+[:.]\s*|第.步[:：]?|[-*]\s+"
_WHEN_DONE = r"(?:when|once|after) (?:you are |you['’]re |you have )?(?:done|finished)"
_FILLER = re.compile(
    rf"^(?:{_NUMBERING}|(?:{_THEN}|{_WHEN_DONE}|first|next,|now|please|and),?\s+|首先|最后|先|再|请(?!勿)|帮我)+", re.I
)
_PURPOSE = re.compile(rf",? so (?:that|the|it|you|I|we) .+|,? {_WHEN_DONE}$")
_BOTH = re.compile(r"both (.*(?:field|box))e?s", re.IGNORECASE)
_TIMES = re.compile(r"(.+?) ?(?:(twice|两次)|(\d\d?) ?(?:times|次))")
# Words that only say where the next step's target hides: "switch between the tabs" to find it.
BROWSING = (
    r"(?:expand|unfold|browse|explore|navigate|open (?:all|each)(?: of)?|(?:switch|flip|move|go) between|\w+ through) "
    r"(?P<places>(?:the |all )*(?:[a-z]+ )?"
    r"(?:tabs|sections|panels|groups|categories|folders|branches|tree|pages|menus))"
    r"(?: below| above)?"
)
_TO_FIND = r",? (?:in order )?to (?=(?:find|locate) )"
_VERBS = (
    "open|go|tap|press|click|search|turn|switch|add|create|write|send|delete|remove|show|find|set|change|enable|disable"
    "|select|choose|tick|untick|check|mark|play|star|download|make|log|sign|fill|scroll|swipe|expect|verify"
)
_A_REQUEST = re.compile(
    r"(?:if|unless|add|create|send|delete|remove|star|play|download|archive|pin|log|sign in|mark(?! it)) "
)
_PLACE = re.compile(
    r"(?:in|inside|using) (?:the )?(?P<a>.+?)(?: app)?"
    rf"(?:[,:]\s*|\s+(?=(?-i:{_VERBS}) )|$)"
    r"|(?P<b>[A-Z][\w.&-]*(?: [A-Z][\w.&-]*){0,2}):\s+"
    r"|(?:在|[去到](?=.+里))(?P<c>.+?)(?:应用|app)?"
    r"(?:[里中上]面?(?=$|[点选勾搜把将切关查找给写删用发]|打开|进入|开启|[新创]建|添加|收藏|播放|帮我)|(?=搜索[^框栏]))"
    r"|(?:打开|进入|去)(?P<d>.+?)(?=搜索[^框栏页功按图设]|[把将]..)",
    re.IGNORECASE,
)
# Unquoted text to type ends where one of these begins, or "search for tea and buy it" would pass without buying.
_OTHER_VERBS = re.compile(
    r"(?:add|buy|pay|send|save|submit|sign|log|place|remove|delete|play|share|confirm|order|book|read|show|find|install"
    r"|download|follow|call|make|create|sort|filter|check|accept|continue|cancel|finish|tell|get|take|view|start|post"
    r"|reply|search|go|star|mark|pin|archive|rename|edit|write|forward|like)\b|\w+ (?:it|them|the)\b",
    re.IGNORECASE,
)


def split_task(task: str) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in cut(task.replace("\N{NO-BREAK SPACE}", " ").strip(), _SURE_CUT)[::2]:
        sentence = _FILLER.sub("", sentence.strip())
        if not sentence.startswith("INPUT "):
            sentence = re.sub(r"(?<=[^.])\.$|^\d+$|(?<=\.) \d+$", "", sentence)
        if (place := _PLACE.match(sentence)) and not isinstance(parse(sentence), say.Type | say.Select):
            name = place["a"] or place["b"] or place["c"] or place["d"]
            clauses.append(Clause(place[0].strip(" ,:"), say.Within(name)))
            sentence = sentence[place.end() :]
        types = re.match(RAW, sentence) or isinstance(parse(sentence), say.Type)
        segments = [sentence] if types else cut(sentence, _PATH_CUT)[::2]
        if len(segments) > 1 and segments[-1].lower() in ("on", "off"):
            segments[-2:] = [f"turn {segments[-1]} {segments[-2]}"]
        for segment in segments:
            for words in _phrases(segment):
                clauses += _clauses(words, clauses[-1].instruction if clauses else None, in_path=len(segments) > 1)
    return clauses


def _clauses(words: str, previous: Instruction | None, in_path: bool) -> list[Clause]:
    times = _TIMES.fullmatch(words)
    if times and isinstance(repeated := parse(times[1]), say.Tap | say.Scroll | say.Do):
        return [Clause(times[1], repeated)] * int(times[3] or 2)
    instruction = parse(words)
    words = words if instruction else re.sub(rf"(?<=\w),? {_WHEN_DONE}$", "", words)
    if isinstance(instruction, say.Type) and (both := _BOTH.fullmatch(instruction.field or "")):
        return [Clause(words, replace(instruction, field=f"the {nth} {both[1]}")) for nth in ("first", "second")]
    if isinstance(instruction, say.Tap | say.Go):
        instruction = parse(_PURPOSE.sub("", words))
    if in_path and not instruction:
        instruction = say.Tap(words) if isinstance(previous, say.Tap | say.Go) else say.Go(words, inward=True)
    return [Clause(words, _with_it_named(instruction, previous) if instruction else carried_on(words, previous))]


def _with_it_named(instruction: Instruction, previous: Instruction | None) -> Instruction:
    """Put what was scrolled to or waited for in place of "it", as in "scroll to About and tap it"."""
    match previous:
        case say.ScrollTo(name) | say.Expect(name, present=True):
            pass
        case _:
            return instruction
    match instruction:
        case say.Tap("it" | "它") | say.Switch("it" | "它") | say.SwipeOn("it" | "它"):
            return replace(instruction, target=name)
        case say.Choose(None) if isinstance(previous, say.ScrollTo):
            return replace(instruction, target=name)
        case say.Go("it" | "它"):
            return replace(instruction, name=name, inward=True)
        case say.Type(field="it" | "它"):
            return replace(instruction, field=name)
    return instruction


def _phrases(segment: str) -> list[str]:
    if browsing := re.match(rf"{BROWSING}(?:{_TO_FIND}|,? and (?=find |{TAP} ))", segment, re.IGNORECASE):
        return [segment[: browsing.end("places")], *_phrases(segment[browsing.end() :])]
    first, *rest = cut(segment, _WEAK_CUT)
    phrases = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        words, previous = _FILLER.sub("", piece), parse(phrases[-1])
        if re.match(rf"{RAW}|copy the |paste (?:it|that|in)", words) or parse(words) or parse(_TIMES.sub(r"\1", words)):
            phrases.append(words)
        elif borrowed := _with_the_verb_of(phrases[-1], words):
            phrases.append(borrowed)
        elif _runs_on(phrases[-1], previous, words):
            phrases[-1] += joint + piece
        else:
            phrases.append(words)
    return [phrase for phrase in phrases if phrase]


def _with_the_verb_of(phrase: str, words: str) -> str | None:
    """Give words the verb of the phrase before them, as in "type Ann into Name and Paris into City"."""
    borrowed = f"{phrase.partition(' ')[0]} {words}"
    match parse(phrase), parse(borrowed):
        case say.Type(field=str()), say.Type(field=str()):
            return borrowed
        case say.Choose() | say.PickDate() | say.Switch(), say.Choose() | say.PickDate() | say.Switch():
            return borrowed
    return None


def _runs_on(phrase: str, instruction: Instruction | None, words: str) -> bool:
    if isinstance(instruction, say.Type | say.Search | say.Choose | say.Expect):
        return not (_OTHER_VERBS.match(words) or re.search(rf"{QUOTED}$", phrase))
    if _A_REQUEST.match(words) and not isinstance(instruction, say.Tap | say.Switch) and " saying " not in phrase:
        return False
    has_a_name = isinstance(instruction, say.Tap | say.Go | say.Switch | say.ScrollTo)
    return has_a_name or instruction is None or phrase.startswith("INPUT ") or bool(re.match(r"\d{4}\b", words))


def cut(text: str, cuts: str) -> list[str]:
    """Split a text into pieces and the separators between them, in turn. Quotes and coordinates stay whole."""
    parts, start = [], 0
    for found in re.finditer(rf"{QUOTED}|\[[^\]]*\]|(?P<cut>{cuts})|\s+", text):  # a run of spaces is tried once
        if found["cut"]:
            parts += [text[start : found.start()], found["cut"]]
            start = found.end()
    return [*parts, text[start:]]
