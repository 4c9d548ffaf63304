"""Give a flow its parameters, and check all that can be checked without a phone."""

from __future__ import annotations

from pathlib import Path

from agent.language.task import read_task
from devices.errors import UsageError
from grounding.perception.pictures import load_picture
from tasks.flows.given_values import missing_values
from tasks.flows.kinds import TYPING
from tasks.flows.model import Flow
from tasks.masking.names import SECRET_WORDS
from tasks.parameters import Parameters, references


def declare_parameters(flow: Flow, parameters: Parameters) -> Parameters:
    """Add the flow's defaults, and its row, which outranks all other values."""
    for part in flow.with_included():
        for name, declared in part.params.items():
            parameters.declare(name, declared.default, declared.secret)
    for name, value in flow.row.items():
        parameters.store(name, value)
    return parameters


def prepare(flow: Flow, parameters: Parameters) -> Parameters:
    """Declare a flow's parameters. Raises if one has no value, or if a task or a picture in it cannot be read."""
    declare_parameters(flow, parameters)
    for name in [*references(flow.start.link or ""), *filter(parameters.has, sorted(flow.parameter_names()))]:
        parameters.expand(f"${{{name}}}")
    for step, name in missing_values(flow, parameters.has):
        try:
            parameters.expand(f"${{{name}}}")
        except UsageError as error:
            raise UsageError(f"{step.file}, line {step.line}: {error}") from None
    for step in flow.walk():
        if step.kind == "do" and all(map(parameters.has, step.parameter_names())):
            read_task(step.words, parameters)
    for picture in set[Path](flow.pictures()):
        load_picture(picture)
    return parameters


def values_needed(flow: Flow) -> list[str]:
    """Check a flow as a replay would, and return the parameters for which it has no default."""
    parameters = declare_parameters(flow, Parameters())
    needed = {name for _, name in missing_values(flow, parameters.has)}
    needed |= {name for name in references(flow.start.link or "") if not parameters.has(name)}
    for step, name in missing_values(flow, lambda name: name not in needed):
        if any(name.lower() in map(str.lower, other.result_names) for other in flow.walk()):
            raise UsageError(f"{step.file}, line {step.line}: {name} is used before the step that gives it a value.")
    prepare(flow, Parameters(dict.fromkeys(needed, "1")))
    return sorted(needed)


def password_parameters(flow: Flow) -> set[str]:
    """Return the parameters that a flow types into a password field, as far as its words and its recording tell."""
    steps, names = list(flow.walk()), set()
    for before, step in zip([None, *steps], steps, strict=False):
        if step.kind in TYPING and (typed := references(step.words)):
            recorded = step.recorded().before
            field = recorded.hierarchy.focused_field if recorded else None
            if (field and field.password) or SECRET_WORDS.search(str(step.into or (before.words if before else ""))):
                names |= set(map(str.lower, typed))
    return names
