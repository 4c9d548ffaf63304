"""What the soak asks for, with the actions that it takes and the state that it leaves, both written by hand."""

import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from agent import Agent
from devices.virtual.apps.shop import PASSWORD, Shop
from devices.virtual.phone import VirtualPhone
from devices.virtual.server import serve
from tools.benchmarks.game import POPUP
from tools.benchmarks.soak import game
from tools.benchmarks.soak.phone import WatchedPhone

RENAMED = {
    "My cart": "Cart",
    "Go to checkout": "Checkout",
    "Order now": "Place order",
    "Log in": "Sign in",
    "Dark mode": "Dark theme",
}
SECRETS = {"password": PASSWORD}
_KNOWN_POPUP = "popups:\n  - {when: Join our club, tap: Later}\n"


class Scenario(NamedTuple):
    name: str
    task: str
    route: Sequence[str]  # all that may happen, in order
    reached: Callable[[WatchedPhone], bool]
    replays_on: Sequence[int] = (1, 2)  # the builds on which it has to pass when nothing is wrong
    touches: Sequence[game.Touch] = ()  # of a person, who records what the task's words cannot say
    first_scene: str = "farm"  # of the game
    known_popup: str = _KNOWN_POPUP

    def flow(self, flows: Path, knows_popup: bool) -> Path:
        return flows / (f"{self.name}-with-popup" if knows_popup else self.name)


def _shop(phone: VirtualPhone) -> Shop:
    return phone.apps[Shop.package]


SCENARIOS = [
    Scenario(
        "switches",
        "open Settings, tap Display, turn on Dark theme, turn on Night Light",
        ["Display", "Dark theme", "Night Light"],
        lambda phone: (
            [phone.settings.get(f"secure {s}") for s in ("ui_night_mode", "night_display_activated")] == ["2", "1"]
        ),
    ),
    Scenario(
        "sign-in",
        "open Shop, tap Account, type ada@example.com into Email, type ${password} into Password, tap Sign in",
        ["Account", "Email", "Email = ada@example.com", "Password", f"Password = {PASSWORD}", "Sign in"],
        lambda phone: _shop(phone).user == "ada@example.com",
    ),
    Scenario(
        "order",
        "open Shop, tap Add next to Cocoa, tap Add next to Green tea, tap Cart, tap Checkout, type Ada into Name, "
        "tap Place order, tap Confirm",
        ["Add Cocoa", "Add Green tea", "Cart", "Checkout", "Full name", "Full name = Ada", "Place order", "Confirm"],
        lambda phone: [order[:3] for order in _shop(phone).orders] == [(("Cocoa", "Green tea"), "Ada", "London")],
    ),
    Scenario(
        "search",
        "open Shop, search for coffee, tap Filter coffee, tap Add to cart",
        ["Search products", "Search products = coffee", "ENTER", "Search", "Filter coffee", "Add to cart"],
        lambda phone: (_shop(phone).searches, _shop(phone).cart) == (["coffee"], ["Filter coffee"]),
    ),
    Scenario(
        "scroll",
        "open Settings, tap Developer options, turn on Show taps, go back",
        ["Developer options", "Show taps", "BACK"],
        lambda phone: (
            phone.settings.get("system show_touches") == "1" and len(phone.apps["com.android.settings"].visits) == 1
        ),
    ),
    Scenario(
        "same-button",
        "open Shop, tap Black tea, tap Add to cart, tap Add to cart, tap Navigate up, tap Add next to Cocoa",
        ["Black tea", "Add to cart", "Add to cart", "Navigate up", "Add Cocoa"],
        lambda phone: _shop(phone).cart == ["Black tea", "Black tea", "Cocoa"],
    ),
    Scenario(
        "replaced-button",
        "open Shop, tap Add next to Cocoa, tap Cart, tap Gift wrap",
        ["Add Cocoa", "Cart", "Gift wrap"],
        lambda phone: _shop(phone).cart == ["Cocoa", "Gift wrap"],
        replays_on=(1,),
    ),
    Scenario(
        "game-harvest",
        "plant a carrot, harvest it and buy a tomato",
        ["swipe", "Harvest", "Market", "Buy Tomato"],
        lambda phone: (phone.game.harvests, phone.game.bought) == (1, ["Tomato"]),
        touches=[game.plant, *map(game.tap, ("Harvest", "Market", "Tomato"))],
        first_scene="planting",
        known_popup=POPUP,
    ),
    Scenario(
        "game-map",
        "zoom in on the map, and leap",
        ["barn", "two fingers on nothing and nothing", "two fingers on nothing and Jump"],
        lambda phone: (phone.game.map.zoom, phone.game.map.leaps, phone.game.map.hops) == (2, 1, 0),
        touches=[game.tap("barn"), game.zoom_in, game.leap],
        known_popup=POPUP,
    ),
    Scenario(
        "game-gift",
        "open com.example.farm, tap Daily gift",
        ["Daily gift"],
        lambda phone: (phone.game.gifts, phone.game.bought) == (1, []),
        replays_on=(1,),
        known_popup=POPUP,
    ),
]


def record(scenarios: Sequence[Scenario], flows: Path) -> None:
    """A flow of each, from a first build that behaves."""

    def record_one(scenario: Scenario) -> None:
        phone, flow = WatchedPhone(), scenario.flow(flows, False)
        phone.reset(1, scenario.first_scene)
        with serve(phone) as address:
            agent_at = partial(Agent, adb=str(address), home=flows / ".home", memory=False)
            if scenario.touches:
                result = game.demonstrate(agent_at, phone, scenario.touches, flow)
            else:
                with agent_at() as agent:
                    result = agent.run(scenario.task, secrets=SECRETS, save=flow)
        assert result.passed and scenario.reached(phone), result.reason
        with (shutil.copytree(flow, scenario.flow(flows, True)) / "flow.yaml").open("a") as file:
            file.write(scenario.known_popup)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(record_one, [scenario for scenario in scenarios if not scenario.touches]))
    for scenario in (scenario for scenario in scenarios if scenario.touches):  # one at a time, as touches keep time
        record_one(scenario)
