"""Locators. A locator is a value that says how to find an element, on whichever screen is showing when it is used."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from agent.session import Session
from grounding.perception.answer import Answer, Match, Obstacle
from grounding.perception.switches import toggle_of


@dataclass(frozen=True)
class Locator(ABC):
    name: str  # what messages and records call the element

    @abstractmethod
    def find(self, session: Session) -> Answer:
        """Find the element on the current screen, without waiting or scrolling."""

    def obstacle(self, session: Session, match: Match) -> Obstacle | None:
        """Return why the element that was found cannot take an action now, if it cannot."""
        return session.grounder.screen_model(session.screen).obstacle(match)

    def may_scroll(self, session: Session) -> bool:
        """Whether the element is worth scrolling for on the current screen."""
        return True


@dataclass(frozen=True)
class Described(Locator):
    """The element that `name` describes, such as "Add next to Cocoa"."""

    def find(self, session: Session) -> Answer:
        return session.find(self.name)


@dataclass(frozen=True)
class SameView(Locator):
    """A view that was picked from the tree, known by its class, id and label. Of several, the nearest is taken."""

    picked: Match

    def find(self, session: Session) -> Answer:
        was = self.picked.node
        assert was is not None
        identity = (was.class_name, was.resource_id, was.label)
        alike = [n for n in session.screen.hierarchy.app_nodes if (n.class_name, n.resource_id, n.label) == identity]
        if not alike:
            return Answer(None, "not here")
        node = min(alike, key=lambda node: node.box.center.distance(was.box.center))
        return Answer(replace(self.picked, point=node.box.center, box=node.box, node=node))


@dataclass(frozen=True)
class SwitchOf(Locator):
    """The switch or checkbox in the row of another element."""

    row: Locator

    def find(self, session: Session) -> Answer:
        answer = self.row.find(session)
        if answer.match is None:
            return answer
        toggle = toggle_of(session.screen, answer.match)
        return replace(answer, match=toggle.match) if toggle else Answer(None, "not here", answer.nearest)

    def obstacle(self, session: Session, match: Match) -> Obstacle | None:
        return self.row.obstacle(session, match)

    def may_scroll(self, session: Session) -> bool:
        return self.row.may_scroll(session)
