"""One view in a dumped view tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from devices.geometry import WHOLE_SCREEN, Box, PixelBox

_FIELD_CLASSES = ("EditText", "AutoCompleteTextView", "SearchAutoComplete")
_SMALLEST_CANVAS = 0.04 * WHOLE_SCREEN.area


@dataclass(eq=False, slots=True)
class Node:
    number: int  # position in document order, from 0
    class_name: str
    text: str
    description: str
    hint: str
    resource_id: str
    package: str
    bounds: PixelBox
    box: Box
    clickable: bool
    long_clickable: bool
    checkable: bool
    checked: bool
    enabled: bool
    focused: bool
    scrollable: bool
    selected: bool
    password: bool
    visible: bool
    drawing_order: int = 0  # among its siblings, higher on top; 0 where the dump does not say
    depth: int = 0  # levels below its window's root
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list, repr=False)
    kind: str = field(init=False, repr=False)  # the class without its package, such as `Button`
    id_name: str = field(init=False, repr=False)  # the resource id without its package, such as `sign_in`
    editable: bool = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.kind, self.id_name = self.class_name.rpartition(".")[2], self.resource_id.rpartition("/")[2]
        self.editable = self.password or self.kind.endswith(_FIELD_CLASSES)

    @property
    def label(self) -> str:
        return (self.text or self.description or self.hint).strip()

    @property
    def is_canvas(self) -> bool:
        """Whether it is a large view that draws its own content, of which the tree says nothing."""
        draws = self.kind.endswith(("WebView", "SurfaceView", "TextureView")) or self.kind == "View"
        if not draws or self.box.area < _SMALLEST_CANVAS:
            return False
        return not any(node.text or (node is not self and node.description) for node in self.walk())

    @property
    def window(self) -> Node:
        """The root of this node's window."""
        return [self, *self.ancestors()][-1]

    @property
    def children_as_drawn(self) -> list[Node]:
        """The children, bottom first: in drawing order if the dump gives it for all, otherwise in document order."""
        if all(child.drawing_order for child in self.children):
            return sorted(self.children, key=lambda child: child.drawing_order)
        return self.children

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in document order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def ancestors(self) -> Iterator[Node]:
        """The parent first, the window's root last."""
        node = self.parent
        while node is not None:
            yield node
            node = node.parent
