"""Flags that several commands share."""

from typing import Annotated

import typer

from devices.errors import UsageError

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Device = Annotated[
    str | None, typer.Option("--device", "-d", metavar="SERIAL", help="The phone; `demo` is a built-in virtual one.")
]
Adb = Annotated[str | None, typer.Option("--adb", metavar="HOST:PORT", help="The adb server.")]
Set = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A value for ${NAME}.")]
Secret = Annotated[
    list[str] | None, typer.Option("--secret", metavar="NAME=VALUE", help="Like --set, and kept out of all records.")
]
Profile = Annotated[str | None, typer.Option("--profile", metavar="NAME", help="conservative, balanced or aggressive.")]
Timeout = Annotated[float | None, typer.Option("--timeout", metavar="SECONDS", help="The limit for a whole run.")]


def pairs(assignments: list[str] | None) -> dict[str, str]:
    parts = [assignment.partition("=") for assignment in assignments or []]
    if not all(name.isidentifier() and equals for name, equals, _ in parts):
        raise UsageError("A parameter is not written as NAME=VALUE. Give, for example, --set city=Paris.")
    return {name: value for name, _, value in parts}
