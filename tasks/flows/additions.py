"""What one recording has added to a flow file, which a person may be editing at the same time."""

from __future__ import annotations

import copy
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path

from ruamel.yaml.comments import CommentedMap

from devices.errors import UsageError
from devices.screen import Screen
from tasks.flows.editing import EditedMeanwhile, FlowFile
from tasks.flows.model import Flow
from tasks.flows.reading import read_flow
from tasks.locks import locked
from tasks.parameters import Parameters, references


class Additions:
    """The steps, screens and parameters that we added. Change the document only inside `edit`."""

    def __init__(self, file: FlowFile, parameters: Parameters, project: Path | None) -> None:
        self.file, self.folder, self.parameters, self._project = file, file.path.parent, parameters, project
        self.ids: list[str] = []  # of the steps
        self.screens: list[str] = []  # their names
        self.original = {key: copy.deepcopy(self.document.get(key)) for key in ("app", "start", "params")}
        self.guessed_app = False  # whether the flow's app was taken from a step, rather than named
        self.bad_edit: UsageError | None = None  # why somebody's edit could not be read

    @property
    def document(self) -> CommentedMap:
        return self.file.document

    @property
    def app(self) -> str | None:
        return str(self.document["app"]) if self.document.get("app") else None

    def entries(self) -> dict[str, CommentedMap]:
        """The steps that we added and that are still in the file, by id."""
        ours = set(self.ids)
        mappings = (entry for entry in self.document["steps"] if isinstance(entry, CommentedMap))
        return {entry["id"]: entry for entry in mappings if entry.get("id") in ours}

    def read(self) -> Flow:
        return read_flow(self.file.path, self._project)

    def edit(self, change: Callable[[], object]) -> None:
        """Make a change and save it. If somebody has edited the file, make the change again on top of their edit."""
        with locked(self.folder, "editing"):
            change()
            while True:
                try:
                    self.file.write()
                    return
                except EditedMeanwhile:
                    if self._reload():
                        change()

    def keep_screen(self, screen: Screen | None) -> str | None:
        """Save a screen beside the flow with its secrets masked, and return its name."""
        if screen is None:
            return None
        scrubbed = self.parameters.scrub_screen(screen)
        with locked(self.folder, "editing"):
            self.screens.append(self.file.screens.keep(scrubbed))
        return self.screens[-1]

    def set_default(self, key: str, value: object) -> None:
        if key not in self.document:
            self.document.insert(list(self.document).index("steps"), key, value)

    def append_step(self, entry: CommentedMap) -> None:
        self.declare_parameters(parameters_of(entry))
        self.document["steps"].append(entry)

    def remove_steps(self, ids: list[str]) -> None:
        steps = self.document["steps"]
        for place, entry in reversed(list(enumerate(steps))):
            if isinstance(entry, CommentedMap) and entry.get("id") in ids:
                del steps[place]

    def declare_parameters(self, names: Iterable[str]) -> None:
        for name in names:
            if not self.document.get("params"):
                self.document.insert(list(self.document).index("steps"), "params", CommentedMap())
            value = self.parameters.shareable(name)
            self.document["params"].setdefault(name, {"secret": True} if value is None else value)

    def _reload(self) -> bool:
        """Load the edited file. If it is no valid flow, leave it alone, go on in a file beside it, and return False."""
        try:
            self.read()
        except UsageError as error:
            self.bad_edit = error
            self.file.save_as(self.folder / f"recording-{secrets.token_hex(2)}.yaml")
            return False
        self.file = FlowFile(self.file.path)
        return True


def parameters_of(entry: CommentedMap) -> list[str]:
    """The names of the parameters that a step uses."""
    return references(" ".join(value for value in entry.values() if isinstance(value, str)))
