"""What a run has typed, so that a check is not satisfied by the run's own text."""

from __future__ import annotations

from dataclasses import dataclass

from devices.actions import Action, Input, Open, Swipe, Wait
from devices.hierarchy import Node
from devices.keyboard import same_field
from devices.screen import Screen


@dataclass(frozen=True)
class Typed:
    """A text that the run typed into a field."""

    text: str
    field: Node | None  # None where no tree lists it
    before: Screen
    after: Screen


class TypedTexts:
    def __init__(self) -> None:
        self.in_fields: list[Typed] = []  # in fields that may still be on the screen
        self.ever: set[str] = set()  # all but what went into a password field

    def note(self, action: Action, before: Screen, after: Screen) -> None:
        """Remember what an action typed, and forget the fields that it took off the screen."""
        hierarchy = after.hierarchy
        if isinstance(action, Input):
            field = before.hierarchy.focused_field
            self.in_fields.append(Typed(action.text, field, before, after))
            self.ever |= set() if field and field.password else {action.text}
        elif isinstance(action, Open):
            self.in_fields = [] if action.fresh else self.in_fields
        elif self.in_fields and not isinstance(action, Swipe | Wait) and hierarchy.has_usable_tree:
            is_hidden = hierarchy.loading or len(hierarchy.app_windows) > 1
            fields = [node for node in hierarchy.app_nodes if node.editable]
            self.in_fields = [
                typed
                for typed in self.in_fields
                if is_hidden or not typed.field or any(same_field(typed.field, field) for field in fields)
            ]
