"""Read an element's text, or the number in it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from agent.interaction.locators import Described, Locator, Selected
from agent.interaction.matching import full_match, text_in, texts_of
from agent.interaction.selecting import Elements
from agent.interaction.translating import as_shown
from agent.interaction.waiting import wait_until_visible
from agent.moves import Script
from agent.session import Session
from devices.errors import TaskFailed
from devices.text import quoted
from grounding.perception.answer import Answer, Match
from grounding.text.numbers import numbers_in
from tasks.flows.selector import Selector, Target, filled_in


class Reading(NamedTuple):
    value: object
    match: Match


@dataclass(frozen=True)
class _Readable(Locator):
    """Finds a described element in order to read it. It may be disabled, but a match by meaning is refused."""

    def find(self, session: Session) -> Answer:
        elements = Elements(session.grounder, session.screen).named(as_shown(session, self.name))
        if len(elements) == 1:
            return Answer(elements[0])
        answer = Described(self.name).find(session)
        is_healed = answer.match and answer.match.method == "healed"
        return (
            Answer(None, "not here", (answer.match,)) if answer.match and is_healed else replace(answer, obstacle=None)
        )


def read_text(session: Session, target: Target, timeout: float | None = None) -> Script[Reading]:
    """Wait for an element and read it. If its pattern has a group named `value`, only that part is read."""
    locator = Selected(str(target), target) if isinstance(target, Selector) else _Readable(target)
    match = (yield from wait_until_visible(session, locator, timeout)).match
    if match.node and match.node.password:
        raise TaskFailed("A password field cannot be read.")
    target, text = filled_in(target, session.parameters), text_in(match)
    if isinstance(target, Selector) and target.matches:
        sources = session.translator.glossary.sources if session.translator else lambda text: []
        matched = ((each, full_match(target.matches, it)) for each in texts_of(match) for it in (each, *sources(each)))
        text = next((groups.get("value", each.strip()) for each, groups in matched if groups is not None), text)
    return Reading(text, match)


def read_number(session: Session, target: Target, timeout: float | None = None) -> Script[Reading]:
    """Wait for an element and read its one number."""
    text, match = yield from read_text(session, target, timeout)
    others = (other.label for other in Elements(session.grounder, session.screen).texts)
    numbers = numbers_in(str(text), list(others), lambda: session.phone.locale(session.screen.package))
    if not numbers:
        raise TaskFailed(f"There is no number in {quoted(str(text))}. For one beside it, write {{next to: …}}.")
    if len(numbers) > 1:
        advice = r"Mark the one to read, as in {matches: '(?P<value>\d+) of \d+'}."
        raise TaskFailed(f"There are {len(numbers)} numbers in {quoted(str(text))}. {advice}")
    return Reading(numbers[0], match)
