"""Recognise the form that a request is for, fill it in and send it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from agent.exploration.evidence import headings, way_here
from agent.exploration.goal import Words
from agent.exploration.safe_to_tap import is_a_search_box
from agent.exploration.walker import ByKey
from agent.interaction import controls as work
from agent.interaction.checks import checking, screen_says, texts, wait_for_loading
from agent.interaction.scrolling import close_keyboard, search_lists
from agent.language import instructions as say
from agent.language.instructions import Instruction, Purpose
from agent.moves import Script, step_or_fail
from agent.planning.form_values import fields_of, search_steps, steps_for
from agent.planning.rows import confirm_question
from agent.session import Session
from devices.actions import Enter
from devices.errors import TaskFailed
from devices.keyboard import typed_text
from devices.screen import Screen
from grounding.perception.controls import Control, Controls
from grounding.text.comparison import mentions

_BUTTONS: dict[Purpose, str] = {
    "create": "save|create|add|log|book|reserve|schedule|rename|重命名|保存|创建|添加",
    "send": "send|发送",
    "sign in": "(?:sign|log) ?(?:in|on)|登 ?录",
    "sign up": "sign ?up|register|create(?: an| my)? account|注册",
    "search": "search|find|搜索|查询",
    "fill": "save|send|保存|发送",
}
SENDS_THE_FORM = "Send the form."
_ANY_FORMS = "submit|done|ok|confirm|提交|完成|确定|确认"
_SAVED = re.compile(
    r"\b(?:saved|added|created|logged|recorded|booked|sent|submitted|completed|finished|success\w*)\b"
    r"|已发送|已保存|已添加|已创建|成功",
    re.IGNORECASE,
)


def way_to(request: say.Fill) -> str:
    """Return what the control that opens the form may be called."""
    return {"create": f"add new {request.thing}", "send": f"compose new {request.thing}"}.get(
        request.purpose, f"{'' if request.purpose == 'fill' else request.purpose} {request.thing}".strip() or "form"
    )


def is_the_form(controls: Controls, trail: list[Control], request: say.Fill) -> bool:
    """Whether a screen has fields for the request's values, and is for its purpose."""
    fields = fields_of(controls)
    placed = [steps for part in request.parts if (steps := steps_for(part, controls))]
    if not fields or (request.parts and not placed):
        return False
    if request.purpose in ("sign in", "sign up", "search"):
        other = _BUTTONS["sign up" if request.purpose == "sign in" else "sign in"]
        is_another = any(re.fullmatch(other, title, re.IGNORECASE) for title in controls.titles)
        return not is_another and _button(controls, request) is not None
    if request.purpose == "create" and any(typed_text(node) for node in fields[0].nodes if node.editable):
        return False  # it edits what is there already
    if request.purpose != "create":
        return True
    return _speaks_of(_kind(request.thing), controls, trail) if request.thing else len(fields) == 1


def search_form(session: Session, query: str) -> say.Fill | None:
    """Return the request that gives a query to a search form of several fields. None if the screen is no such form."""
    if sum(node.editable for node in session.screen.hierarchy.app_nodes) < 2:
        return None
    form, request = _view(session), say.Fill(query, "search", "", ())
    speaks_of_searching = any(re.search(_BUTTONS["search"], item.label, re.IGNORECASE) for item in form.items)
    button = _button(form, request) if speaks_of_searching and not any(map(is_a_search_box, form.items)) else None
    if not (button and any(part.text for part in button.parts)):
        return None
    if not (steps := search_steps(query, form)):
        fields = ", ".join(f'"{field.label}"' for field in fields_of(form))
        raise TaskFailed(f'The search is a form, and "{query}" does not say what goes where. Its fields are {fields}.')
    return replace(request, steps=tuple(steps))


def listed(view: Controls) -> Counter[str]:
    """Count the texts of a screen, other than those of its fields."""
    return Counter(text for item in view.items if item.role != "field" for text in item.texts)


def fill(
    session: Session,
    request: say.Fill,
    follow: Callable[[Instruction], Script[str | None]],
    known: Counter[str] | None = None,
) -> Script[str]:
    """Give the form on the screen every value, and send it. A value that has no place stops it before it is sent.

    `known` is what was `listed` on the way to the form. None of that is evidence of a new entry.
    """
    parts = list(request.parts)
    quality = request.thing.rpartition(_kind(request.thing))[0].strip() if request.thing else ""
    if quality and not _speaks_of(quality, _view(session), []):
        parts.append(quality)  # "a public playlist"
    planned = {part: steps_for(part, _view(session)) for part in parts}

    def steps_here(part: str) -> list[Instruction] | None:
        return steps_for(part, _view(session))

    done: list[Instruction] = []
    # What has no place in view comes first, so that a request that cannot be met changes nothing.
    for part in sorted(planned, key=lambda part: planned[part] is not None):
        steps = planned[part] or steps_here(part)
        if not steps and (yield from search_lists(session, partial(steps_here, part), f'a field for "{part}"')):
            steps = steps_here(part)
        if not steps:
            fields = ", ".join(f'"{field.label}"' for field in fields_of(_view(session)))
            raise TaskFailed(
                f'The form has no place for "{part}", so it was not sent. Its fields are {fields}. '
                'Name the field, and quote a value that holds a comma, "and", "with" or "in".'
            )
        for step in steps:
            if isinstance(step, say.Type) and any(isinstance(it, say.Type) and it.field == step.field for it in done):
                raise TaskFailed(f'Two values of the task belong in "{step.field}", so the form was not sent.')
            done.append(step)
            yield from follow(step)
    for step in request.steps:
        done.append(step)
        yield from follow(step)
    if not request.submits:
        return "the form holds the values"
    typed = [step.text for step in done if isinstance(step, say.Type)]
    return (yield from _send(session, request, typed, known or Counter()))


def _send(session: Session, request: say.Fill, typed: list[str], known: Counter[str]) -> Script[str]:
    def button() -> Control | None:
        return _button(_view(session), request)

    def holds_values() -> bool:
        held = {typed_text(node) for node in session.screen.hierarchy.app_nodes if node.editable}
        return not held.isdisjoint(map(session.parameters.expand, typed))

    by_enter = not button() and len(fields_of(_view(session))) == 1 and session.screen.hierarchy.focused_field
    if not by_enter:
        yield from close_keyboard(session, "the form's button")
        if not (button() or (yield from search_lists(session, button, "the form's button"))):
            raise TaskFailed(f"The form is filled in, but no button surely sends it. {screen_says(session)}")
    held_values, earlier = holds_values(), texts(session, fields=False)
    if found := button():
        yield from work.tap(session, ByKey(found.label, found.key), SENDS_THE_FORM)
    else:
        yield from work.send(session, Enter(), "The form has no button.", must_change=True)
    yield from confirm_question(session, "save" if request.purpose in ("create", "fill") else request.purpose)
    yield from wait_for_loading(session)

    def news() -> list[str]:
        return [*session.last_action.toasts, *(text for text in texts(session, fields=False) if text not in earlier)]

    def is_told() -> bool:
        values = [session.parameters.expand(text) for text in typed[:1]]
        now = listed(_view(session))
        fresh = (text for text in news() if not 0 < now[text] <= known[text] or text in session.last_action.toasts)
        return any(_SAVED.search(text) or any(mentions(text, value) for value in values) for text in fresh)

    def check_taken(_: Screen) -> str | None:
        is_over = not holds_values() and (held_values or not button())
        if is_over or is_told() or (news() and request.purpose == "search"):
            return None
        return f"The form is still there, and nothing says that it was taken. {screen_says(session)}"

    if check_taken(session.screen):
        yield from step_or_fail(checking(check_taken, "the app's answer to the form"))
    # A form may also give way to an offer or a sign-in, with nothing made.
    if request.purpose == "create" and not (is_told() or (yield from search_lists(session, is_told, "the new entry"))):
        raise TaskFailed(
            f"The form was sent, but neither the new entry nor a confirmation shows. {screen_says(session)}"
        )
    return "the app took the form"


def _button(form: Controls, request: say.Fill) -> Control | None:
    """Return the control that sends the form: one named for the purpose, or else one that any form may have."""
    links = [item for item in form.items if item.role == "link" and item.takes_taps and item.label not in form.tabs]
    for verbs in (_BUTTONS[request.purpose], _ANY_FORMS):
        fitting = []
        for item in links:
            said = re.match(rf"(?:{verbs})(?![a-z])", item.label, re.IGNORECASE)
            rest = item.label[said.end() :].strip() if said else ""
            if said and (not rest or Words(rest).are_all_in(request.thing, *form.titles, "now changes")):
                fitting.append(item)
        worded = [item for item in fitting if item.is_button] or [item for item in fitting if item.texts]
        if len(worded or fitting) == 1 and (worded or fitting[0].icon != "add"):
            return (worded or fitting)[0]
    return None


def _kind(thing: str) -> str:
    """Return the last word of a thing, which says what it is: "todo" for "todo list"."""
    return re.sub(r"(?<=.) (?:list|item|entry)$", "", thing).rpartition(" ")[2] if thing.isascii() else thing


def _speaks_of(words: str, form: Controls, trail: list[Control]) -> bool:
    labels = [item.label for item in form.items if item.is_button or item.role == "field" or not item.scrolls]
    titled = [*form.titles, *(item.label for item in form.items if item.is_button)]
    said = [*headings(form, trail), *way_here(form, trail), *(titled if form.titles else labels)]
    return Words(words).are_all_in(*said)


def _view(session: Session) -> Controls:
    return session.grounder.screen_model(session.screen).controls
