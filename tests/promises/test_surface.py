"""A program written against a release keeps working. Lines are added to surface.txt with care, and never removed."""

import asyncio
import dataclasses
import inspect
from pathlib import Path

import typer

import agent
from agent.api.locators import Assertions
from agent.cli.app import app
from agent.host import pytest_plugin
from agent.host.daemon.app import make_app
from agent.host.mcp.remote import Remote
from agent.host.mcp.server import mcp_server
from agent.settings import Settings, load_settings

METHODS_OF = (agent.Agent, agent.Locator, Assertions)


def is_agents_own(public, member):
    return public is agent.Agent and member.endswith("__")


def python_names():
    for name in agent.__all__:
        public = getattr(agent, name)
        is_an_error = inspect.isclass(public) and issubclass(public, Exception)
        yield f"python {name}" + (f"({public.__base__.__name__})" if is_an_error else "")
        fields = dataclasses.fields(public) if dataclasses.is_dataclass(public) else []
        yield from (
            f"python {name}.{field}"
            for field in [*(f.name for f in fields), *vars(public).get("__pydantic_fields__", ())]
        )
        public = Assertions if public is agent.expect else public
        for member, value in vars(public).items():
            if isinstance(value, property):
                yield f"python {name}.{member}"
            elif (
                public in METHODS_OF
                and inspect.isfunction(value)
                and (member[0] != "_" or is_agents_own(public, member))
            ):
                bare = [part.replace(annotation=part.empty) for part in inspect.signature(value).parameters.values()]
                yield f"python {name}.{member}{inspect.Signature(bare[1:])}"


def commands(command, path):
    yield path
    for parameter in command.params:
        yield from (f"{path} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def routes():
    document = make_app(None, "token").openapi()
    schemas, seen = document["components"]["schemas"], set()

    def fields(part):
        if isinstance(part, dict) and (name := part.get("$ref", "").rpartition("/")[2]) and name not in seen:
            seen.add(name)
            yield from (f"http {name}.{field}" for field in schemas[name].get("properties", ()))
            yield from fields(schemas[name])
        for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
            yield from fields(inner)

    for path, methods in document["paths"].items():
        for method, operation in methods.items() if not path.startswith("/api/console/") else ():
            query = [parameter["name"] for parameter in operation.get("parameters", ()) if parameter["in"] == "query"]
            yield from (f"http {method.upper()} {path}{suffix}" for suffix in ["", *(f"?{name}" for name in query)])
            yield from fields(operation)


def pytest_names():
    class Parser(list):
        getgroup = lambda self, name: self  # noqa: E731
        addoption = addini = lambda self, name, *_, **__: self.append(f"pytest {name}")

    pytest_plugin.pytest_addoption(parser := Parser())
    return [*parser, *(["pytest fixture phone"] if hasattr(pytest_plugin, "phone") else [])]


def mcp_tools():
    with mcp_server(Remote(load_settings(), print, {}, {})) as server:
        for tool in asyncio.run(server.list_tools()):
            yield f"mcp {tool.name}({', '.join(tool.input_schema.get('properties', ()))})"


def surface():
    settings = (f"setting {name}" for name in Settings.model_fields)
    flags = commands(typer.main.get_command(app), "agent")
    return {*python_names(), *flags, *settings, *routes(), *pytest_names(), *mcp_tools()}


def test_the_public_surface_is_the_promised_one():
    promised, now = set(Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines()), surface()
    assert promised - now == set(), "These were promised, and must keep working"
    assert now - promised == set(), "These are new. Keep them private, or promise them in surface.txt"
