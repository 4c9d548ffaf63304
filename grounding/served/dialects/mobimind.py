"""MobiMind: the functions of our own dialect in flat JSON, on screenshots of half the size."""

from __future__ import annotations

import json
from dataclasses import replace

from grounding.served.answers import json_object, remark, table, words
from grounding.served.decisions import Decision
from grounding.served.dialects.dialect import Dialect
from grounding.served.dialects.own import PLACE_FORM, read_function, write_function
from grounding.served.frame import Frame

_DECISION_FORM = """\
Answer with one JSON object and nothing else:
{"reasoning": "<what you see, and why this action>", "action": "<action>", "parameters": {...}}

The actions and their parameters:
- click: "target_element", the element's label or a short description that fits only it
- input: "text", which replaces what the focused field holds
- swipe: "direction", UP, DOWN, LEFT or RIGHT, the way the finger moves
- wait: none
- done: "status", success or failed"""


def _read_decision(text: str, frame: Frame) -> Decision:
    answer = json_object(text)
    decision = read_function(words(answer, "action"), table(answer, "parameters"), frame)
    return replace(decision, reasoning=remark(answer, "reasoning"))


def _recall(decision: Decision, frame: Frame) -> str:
    name, parameters = write_function(decision, frame)
    return json.dumps({"reasoning": decision.reasoning, "action": name, "parameters": parameters}, ensure_ascii=False)


MOBIMIND = Dialect(_DECISION_FORM, _read_decision, PLACE_FORM, recall=_recall, describes=True, scale=0.5)
