"""A description, parsed: what is named, what it looks like, and where it is."""

from __future__ import annotations

from dataclasses import dataclass, field

from grounding.description.grammar import Role, Side


@dataclass
class Description:
    written: str = ""  # the target's own words, role word included
    phrase: str = ""  # the same without role, colour, size, place and order
    label: str = ""  # what the target itself must say
    quoted: bool = False  # and letter for letter
    names: list[str] = field(default_factory=list)  # proper names, which must at least be on the screen
    article: bool = False  # begins with "the", as a bare label does not
    terse: bool = False  # a few words that may be a label, though not written as one
    purpose: bool = False  # says what to achieve
    typing: bool = False  # and that is to type
    role: Role | None = None
    colour: str | None = None
    size: int = 0  # 1 for big, -1 for small
    x: float | None = None  # the region: 0 is left or top, 1 is right or bottom
    y: float | None = None
    in_dialog: bool = False
    order: int = 0  # from 1, or back from -1
    row: int = 0  # of a grid, in which to count; numbered as the order is
    axis: str = ""  # counted along "x" or "y", else in reading order
    relations: list[Relation] = field(default_factory=list)

    @property
    def bare(self) -> bool:
        """Nothing but words, as a label is typed."""
        return not (self.article or self.role or self.size or self.order or self.pinned)

    @property
    def pinned(self) -> bool:
        """A place or a colour bears the words out."""
        return bool(self.x is not None or self.y is not None or self.relations or self.colour)


@dataclass
class Relation:
    side: Side
    anchor: Description
