"""`agent memory`: list or forget remembered routes and maps."""

from typing import Annotated

import typer

from agent.cli import options, terminal
from devices.errors import UsageError

app = typer.Typer(no_args_is_help=True, help="List or forget what earlier runs taught.", rich_markup_mode=None)


@app.command("list")
def show(as_json: options.Json = False) -> None:
    """List the remembered routes and maps."""
    from agent.settings import load_settings
    from tasks.memory.maps import Maps
    from tasks.memory.routes import Routes

    home = load_settings().home
    routes, maps = Routes(home).all(), Maps(home).summary()
    if as_json:
        listed = [{"id": route.folder.name, **route.model_dump(mode="json")} for route in routes]
        mapped = [{"app": app, "screens": screens, "transitions": ways} for app, (screens, ways) in maps.items()]
        return terminal.say_json({"routes": listed, "maps": mapped})
    rows = [[route.folder.name, route.app or "", f"from {route.source}", route.task] for route in routes]
    rows += [["map", app, f"{screens} screens", f"{ways} transitions"] for app, (screens, ways) in maps.items()]
    return terminal.say_table(rows) if rows else terminal.say("Nothing is remembered.")


@app.command("forget")
def forget(
    what: Annotated[str, typer.Argument(help="A route's id, an app's package, or `all`.")],
    as_json: options.Json = False,
) -> None:
    """Forget a route, all about an app, or everything. The runs themselves stay."""
    from agent.settings import load_settings
    from tasks.memory.maps import Maps
    from tasks.memory.routes import Routes

    home = load_settings().home
    routes = [route for route in Routes(home).all() if what in ("all", route.folder.name, route.app)]
    apps = [app for app in Maps(home).summary() if what in ("all", app)]
    if not (routes or apps or what == "all"):
        raise UsageError(f"Nothing is remembered as {what}. See `agent memory list`.")
    for route in routes:
        Routes(home).forget(route)
    for package in apps:
        Maps(home).forget(package)
    if as_json:
        return terminal.say_json({"routes": len(routes), "maps": len(apps)})
    return terminal.say(f"Forgot {len(routes)} routes and {len(apps)} maps.")
