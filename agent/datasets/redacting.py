"""Take what matches a user's patterns out of texts, trees and pixels."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from devices.actions import Input
from devices.errors import UsageError
from devices.hierarchy import rewritten
from devices.screen import Screen
from grounding.locate import Grounder
from tasks.parameters import Parameters
from tasks.traces import Moment, Trace

_GONE = "[redacted]"


class Redactor:
    def __init__(self, patterns: Sequence[str], grounder: Grounder) -> None:
        try:
            self._patterns = [re.compile(pattern) for pattern in patterns]
        except re.error as error:
            raise UsageError(f"--redact {error.pattern!r} is not a regular expression: {error}.") from error
        self._grounder, self._secrets = grounder, Parameters()

    def trace(self, trace: Trace) -> Trace:
        """What an outside trace typed into a password field is a secret too."""
        self._secrets = Parameters()
        for moment in trace.moments:
            if isinstance(moment.action, Input) and moment.hierarchy and "${" not in moment.action.text:
                field = Screen.load(None, moment.hierarchy).hierarchy.focused_field
                if field and field.password:
                    self._secrets.hide(moment.action.text)
        plan = [part.model_copy(update={"task": self._text(part.task)}) for part in trace.plan]
        moments, rewordings = list(map(self._moment, trace.moments)), list(map(self._text, trace.rewordings))
        return replace(trace, task=self._text(trace.task), moments=moments, plan=plan, rewordings=rewordings)

    def screen(self, screen: Screen) -> Screen:
        screen = self._secrets.scrub_screen(screen)
        if not self._patterns:
            return screen
        said = {node: {"text": node.text, "content-desc": node.description, "hint": node.hint} for node in screen.nodes}
        leaks = {
            node: clean
            for node, texts in said.items()
            if (clean := {k: self._text(v) for k, v in texts.items()}) != texts
        }
        # The tree leaves out what is only drawn, so the pixels are read as well.
        lines = self._grounder.ocr.recognise(screen, self._grounder.ocr.detect(screen)) if screen.image else []
        boxes = [node.box for node in leaks] + [line.box for line in lines if self._text(line.text) != line.text]
        xml = (
            rewritten(screen.xml, {node.number: clean for node, clean in leaks.items()})
            if screen.xml and leaks
            else screen.xml
        )
        return Screen(screen.blanked(boxes), xml, screen.size)

    def _moment(self, moment: Moment) -> Moment:
        action = Input(self._text(moment.action.text)) if isinstance(moment.action, Input) else moment.action
        return replace(
            moment, action=action, description=self._text(moment.description), reasoning=self._text(moment.reasoning)
        )

    def _text(self, text: str) -> str:
        text = self._secrets.scrub(text)
        for pattern in self._patterns:
            text = pattern.sub(lambda found: _GONE if found[0] else "", text)
        return text
