"""Join clauses that refer to one another: "find X and tap it", "copy X and paste it", "for X, tap Y"."""

from __future__ import annotations

import re
from dataclasses import replace

from agent.language import instructions as say
from agent.language.clauses import BROWSING
from agent.language.grammar import QUOTED, parse, unquote
from agent.language.instructions import Clause, Instruction

_FIND = r"(?:find|locate|look for) (?P<what>.+?)(?: in the [a-z ]*(?:list|book|directory|table|feed|results))?"
_READ = r"(?:copy|read|note|remember|get|take|find|locate) (?P<what>.+)|复制(?P<什么>.+)"
_PASTE = re.compile(
    r"(?:paste(?: it| that| this| the (?:text|value))?|(?:type|enter|input|put|write) (?:it|that|this))"
    r"(?: (?:into|in|to) (?P<field>.+))?|粘贴(?:到(?P<哪里>.+?)[里中]?)?",
    re.IGNORECASE,
)
_COPY_INTO = re.compile(r"copy (?P<what>.+) (?:into|to) (?P<field>.+ (?:field|box|textbox|input))", re.IGNORECASE)
# A text to type that is told by where the screen shows it.
_SHOWN = re.compile(
    r"the (?:value|text|contents?|code|number|(?:\w+ )?word)(?: shown| displayed)? (?:of|in|from|next to|beside) .+"
)
_OWNED = re.compile(r"(?:its|their|his|her) (.+)")


def with_references(clauses: list[Clause]) -> list[Clause]:
    read: list[Clause] = []
    for clause in clauses:
        if read and (joined := _joined(read[-1], clause.instruction)):
            read[-1] = Clause(f"{read[-1].words}, {clause.words}", joined)
        elif both := _typed_from_the_screen(clause):
            read += [Clause(clause.words, step) for step in both]
        elif (paste := _PASTE.fullmatch(clause.words)) and _make_a_copy(read):
            read.append(Clause(clause.words, say.Paste(paste["field"] or paste["哪里"])))
        else:
            read.append(clause)
    # "Go through the tabs" may come before a "find X" that only the clause after it made a tap.
    return with_references(read) if len(read) < len(clauses) else read


def _joined(first: Clause, step: Instruction) -> Instruction | None:
    """Return the one instruction that a clause and the tap after it stand for, if they are one."""
    if not isinstance(step, say.Tap) or step.long:
        return None
    if browsing := re.fullmatch(BROWSING, first.words, re.IGNORECASE):
        return replace(step, hidden_in=browsing["places"])
    if not isinstance(first.instruction, say.Named):
        return None
    if row := re.fullmatch(r"for (?!each |every |all )(.+)", first.words, re.IGNORECASE):
        return _tap_in(row[1], _OWNED.sub(r"\1", step.target))
    if found := re.fullmatch(_FIND, first.words, re.IGNORECASE):
        if owned := _OWNED.fullmatch(step.target):
            return _tap_in(found["what"], owned[1])
        return parse(f"find and tap {found['what']}") if step.target == "it" else None
    return None


def _tap_in(row: str, control: str) -> say.ActOn:
    name = unquote(re.sub(r"^the | (?:button|icon|link|option)$", "", control))
    return say.ActOn(f"tap {name} for {row}", name, row, only_taps=True)


def _typed_from_the_screen(clause: Clause) -> list[Instruction]:
    """Read "type the value of Total into Amount" and "copy Total into the Amount field" as two steps each."""
    step = clause.instruction
    if isinstance(step, say.Type) and _SHOWN.fullmatch(step.text):
        is_quoted = step.text in map(unquote, re.findall(QUOTED, clause.words))
        return [] if is_quoted else [say.Copy(step.text), say.Paste(step.field)]
    found = _COPY_INTO.fullmatch(clause.words) if isinstance(step, say.Named) else None
    return [say.Copy(found["what"]), say.Paste(found["field"])] if found else []


def _make_a_copy(earlier: list[Clause]) -> bool:
    """Turn the last clause that reads something into a `Copy`, and return whether there is one."""
    for index, clause in reversed(list(enumerate(earlier))):
        if isinstance(clause.instruction, say.Copy):
            return True
        if isinstance(clause.instruction, say.Named) and (found := re.fullmatch(_READ, clause.words, re.IGNORECASE)):
            earlier[index] = replace(clause, instruction=say.Copy(found["what"] or found["什么"]))
            return True
    return False
