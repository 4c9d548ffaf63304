"""What the built-in decider cannot do, as far as a task's words tell."""

from __future__ import annotations

import re

from agent.language import instructions as say
from agent.language.grammar import QUOTED
from agent.language.instructions import Clause

USE_A_MODEL = (
    'Without a model, give spelt-out steps, such as "tap Cart", or a goal, such as "show my cart". '
    "To attach a model, pass --model-url and --model."
)
_CONDITION = re.compile(
    r"^(?:if|unless|whenever|while|for (?:each|every)|repeat) |^(?:如果|假如|要是|除非)"
    r"| (?:if|unless|until|whenever) (?-i:the|it|its|there|they|my|you)\b| except ",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\bthe (?:cheapest|greatest|shortest|longest|highest|best|(?:most|least) \w+)\b|\b(?:similar|closest) to\b"
    r"|\b(?:more|less|cheaper|older|newer) than\b|\bthat best \w+s\b|最(?:便宜|贵)"
)
# One tap would take one of them, and the task would go on as if it had taken all.
_SEVERAL = re.compile(
    r"(?:all (?:of )?(?:the|my)|each|every|both|as many) |the \w+s in (?:\w+ing |reverse |\w+ical )?order\b"
    r"|每一?[个条项]"
    r"|(?:the |\"\").*? (?:on|for|of|in|from) (?:(?:all|each|every|both) |(?:\d+|two|three|four|five) [a-z]+s\b)"
)
# A second request, left inside the words of a thing to find.
_AND_ACTS = re.compile(r" and (?:reply|forward|send|share|delete|remove|move|\w+ (?:it|them))\b")
_DESCRIBED_TEXT = re.compile(r"(?:the|an?|your|my|its|some|any|each|what\w*) |(?:it|that|this|them)$|一[个段句些]")
_WITHOUT_ITS_VALUE = re.compile(r"(?:reply|respond|forward|rename) .+ (?:with|to|saying) ")
_A_RANK = re.compile(r"the (?:top|bottom|start|end|\w+ (?:position|place))(?: of .+)?")
_LONGEST_LABEL = 8  # words


def beyond_the_decider(clause: Clause) -> str | None:
    """Return why a clause needs a model, or None if it may not."""
    words, step = re.sub(QUOTED, '""', clause.words), clause.instruction
    acts = isinstance(step, say.Tap | say.Go | say.Named | say.Switch | say.Choose | say.Select | say.ActOn)
    condition = _CONDITION.search(words)
    is_in_a_value = isinstance(step, say.Fill) and " saying " not in words
    if condition and (acts or is_in_a_value or condition.start() == 0):
        return "It has a condition, which a flow can state with `if`"
    if (acts and _COMPARISON.search(words)) or (isinstance(step, say.Fill) and _COMPARISON.search(step.thing)):
        return "It asks to compare things"
    target = step.target if isinstance(step, say.Tap | say.Drag | say.SwipeOn) else ""
    if _SEVERAL.match(re.sub(QUOTED, '""', target)) or (isinstance(step, say.Drag) and target.startswith("all ")):
        return "It repeats a step over several things; name each, or quote the words if they are one label"
    if isinstance(step, say.Drag) and _A_RANK.fullmatch(step.onto):
        return "It names a place in an order, which is not read back; drag it onto the row that is there now"
    if isinstance(step, say.Find) and _AND_ACTS.search(words):
        return "It asks to do something to what it finds, and that is no action that is known"
    if isinstance(step, say.Find) and not step.reads and re.search(r" (?:without|with no) ", words):
        return "It names a screen by what it lacks; show the screen, and then `expect not` that"
    if isinstance(step, say.Type) and re.sub(QUOTED, '""', step.text) in words and _DESCRIBED_TEXT.match(step.text):
        return f'It describes a text and does not give one; to type "{step.text}" itself, put it in quotes'
    if isinstance(form := step.form if isinstance(step, say.ActOn) else step, say.Fill) and form.unclear:
        return f'It is not clear what "{form.unclear}" asks of it; quote the whole text, or say "don\'t send it"'
    if isinstance(step, say.Named) and _WITHOUT_ITS_VALUE.match(words):
        return "It does not say plainly which row is meant, and what to type; put the text in quotes"
    if isinstance(step, say.Named) and len(words.split()) > _LONGEST_LABEL:
        return "It is no step, form or goal that is known"
    return None
