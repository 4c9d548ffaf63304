"""The JSON Schema of flow.yaml, made from the models that read it."""

from __future__ import annotations

from typing import Any, get_args

from tasks.flows.kinds import BLOCKS, KINDS_OF_OPTION, NUMBER_OPTIONS, WITH_A_TARGET, Kind
from tasks.flows.model import Flow
from tasks.flows.parser import FLOW_KEYS, STEP_OPTIONS

Schema = dict[str, Any]
_SCALARS = ["string", "number", "boolean", "null"]  # each is read as text
_TEXT: Schema = {"type": _SCALARS}
_REFERENCE: Schema = {"type": "string", "pattern": r"\$\{"}
_TARGET: Schema = {"anyOf": [_TEXT, {"$ref": "#/$defs/Selector"}]}
_STEPS: Schema = {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/Step"}}


def flow_schema() -> Schema:
    generated = _as_written(Flow.model_json_schema(by_alias=True))
    models = generated["$defs"]
    flow, options = models.pop("Flow")["properties"], models.pop("FlowStep")["properties"]
    options |= {"then": _STEPS, "else": _STEPS, "varies": _one_or_more(_TEXT)}
    options |= {name: {"anyOf": [options[name], _REFERENCE]} for name in NUMBER_OPTIONS}
    settings = models["DeviceSettings"]["properties"]
    settings |= {name: {"anyOf": [setting, _REFERENCE]} for name, setting in settings.items()}
    settings["location"] = _one_or_more(_TEXT)
    models["Selector"]["properties"]["has"] = _one_or_more(_TARGET)
    models["Parameter"]["properties"]["default"] = _TEXT
    models["Start"]["properties"]["permissions"] = _one_or_more(_TEXT)
    models["Step"] = _step({name: options[name] for name in STEP_OPTIONS})
    params = {"type": "object", "additionalProperties": {"anyOf": [_TEXT, {"$ref": "#/$defs/Parameter"}]}}
    flow |= {"steps": _STEPS, "finally": _STEPS, "params": params}
    flow |= dict.fromkeys(("tags", "local", "fail on log"), _one_or_more(_TEXT))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "An android-agent flow",
        **_mapping({key: flow[key] for key in FLOW_KEYS}, ["steps"]),
        "$defs": models,
    }


def _step(options: dict[str, Schema]) -> Schema:
    kinds: dict[str, Schema] = {kind: _TARGET if kind in WITH_A_TARGET else _TEXT for kind in get_args(Kind)}
    kinds |= dict.fromkeys(BLOCKS, _STEPS)
    kinds |= {"device": {"$ref": "#/$defs/DeviceSettings"}, "set": {"type": "object", "additionalProperties": _TEXT}}
    kinds["first of"] = {"type": "array", "items": _mapping({"when": _TARGET, "then": _STEPS}, ["when", "then"])}
    return {
        **_mapping(kinds | options, []),
        "type": ["object", "string"],
        "if": {"type": "object"},
        "then": {"oneOf": [{"required": [kind]} for kind in kinds]},
        "dependentSchemas": {
            option: {"anyOf": [{"required": [kind]} for kind in owners]} for option, owners in KINDS_OF_OPTION.items()
        },
    }


def _mapping(properties: dict[str, Schema], required: list[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _one_or_more(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _as_written(schema: Any) -> Any:
    """Spell keys with spaces, as flows do, and let any scalar stand for a text."""
    if not isinstance(schema, dict):
        return list(map(_as_written, schema)) if isinstance(schema, list) else schema
    written = {key: _as_written(value) for key, value in schema.items() if key not in ("title", "default")}
    if "properties" in written:
        written["properties"] = {key.replace("_", " "): value for key, value in written["properties"].items()}
    return written | _TEXT if written.get("type") == "string" and "enum" not in written else written
