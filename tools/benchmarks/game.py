"""The demo game, recorded from touches and replayed on its second build; and a burst of quick touches.

python -m tools.benchmarks.game [shapes] [burst]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from agent import Agent, Result
from devices.geometry import Pixel, Point, Size
from devices.screen import Screen
from devices.virtual import person
from devices.virtual.apps.game import Game
from devices.virtual.apps.shop import Shop
from devices.virtual.demo import demo_phone
from devices.virtual.phone import VirtualPhone
from devices.virtual.server import serve
from tasks.flows.reading import read_flow
from tools.benchmarks.recording import collecting

SHAPES = {"16:9": Size(720, 1280), "20:9": Size(1080, 2400), "4:3": Size(1200, 1600)}
POPUP = "popups:\n  - {when: Special offer, tap: No thanks}\n"
_BURST, _INTERVAL = 40, 0.4


def main() -> None:
    parts = sys.argv[1:] or ["shapes", "burst"]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AGENT_HOME"] = scratch
        if "shapes" in parts:
            shapes(Path(scratch) / "tutorial", Path(scratch) / "gift")
        for app in (Game, Shop) if "burst" in parts else ():
            burst(Path(scratch) / app.label, app.package)


def shapes(tutorial: Path, gift: Path) -> None:
    record_tutorial(tutorial, "Market", "Tomato", "Leave")
    record_tutorial(gift, "Daily gift")
    for name, shape in SHAPES.items():
        for offer in (False, True):
            result, phone = replay(tutorial, shape, offer)
            right = result.passed and game_of(phone).bought == ["Tomato"] and game_of(phone).scene == "farm"
            print(f"{_mark(right)} second build, {name}, offer={offer}: {result.reason}", flush=True)
        result, phone = replay(gift, shape, offer=False)
        right = result.steps[-1].outcome == "refused" and game_of(phone).harvests == 1 and not game_of(phone).bought
        print(f"{_mark(right)} removed button, {name}: {result.reason}", flush=True)


def record_tutorial(flow: Path, *then: str) -> None:
    phone = demo_phone()
    game = game_of(phone)
    game.offer_chance = 0
    with serve(phone) as address, collecting(address, flow, "--app", game.package):
        for touches in (["Play"], ["speech"], ["speech"], ["speech"], ["sack", "plot"], ["Harvest"], *zip(then)):
            time.sleep(1.5)
            person.touch(phone, *(place(game, name) for name in touches), ms=60 if len(touches) == 1 else 800)
    with (flow / "flow.yaml").open("a", encoding="utf-8") as file:
        file.write(POPUP)


def replay(flow: Path, shape: Size, offer: bool) -> tuple[Result, VirtualPhone]:
    phone = demo_phone(build=2, panel=shape)
    game_of(phone).offer_chance = offer
    with serve(phone) as address, Agent(adb=str(address)) as agent:
        return agent.replay(flow), phone


def burst(flow: Path, package: str) -> None:
    """Screenshots take 250 ms and dumps 1 s, in the recording and in the replay."""
    phone = demo_phone(screenshot_delay=0.25, dump_delay=1)
    game, shop = game_of(phone), phone.apps[Shop.package]
    game.restart = lambda: setattr(game, "scene", "farm")
    is_game = package == game.package
    rounds = ["Market", "Carrot", "Plum", "Leave"] if is_game else ["Cocoa", "Add to cart", "Navigate up", "Add"]
    with serve(phone) as address:
        with collecting(address, flow, "--app", package):
            due = time.monotonic() + 1
            for number in range(_BURST):
                label = rounds[number % len(rounds)]
                at = place(game, label) if is_game else _widget(phone, label)
                time.sleep(max(0.0, due + number * _INTERVAL - time.monotonic()))
                person.touch(phone, at, ms=50)
        steps, done = read_flow(flow).steps, [*game.bought, *shop.cart]
        for app in (game, shop):
            app.clear_data()
        with Agent(adb=str(address)) as agent:
            result = agent.replay(flow)
    whole = sum(step.kind == "tap" and not step.flagged for step in steps)
    right = whole == len(steps) == _BURST and result.passed and [*game.bought, *shop.cart] == done
    print(f"{_mark(right)} burst in {package}: {whole} of {_BURST} recorded with their screen. {result.reason}")


def game_of(phone: VirtualPhone) -> Game:
    return phone.apps[Game.package]


def place(game: Game, name: str) -> Point:
    """A sprite by its text or shape; for a row of the market, its button."""
    sprites = game.sprites()
    number = next(number for number, sprite in enumerate(sprites) if name in (sprite.text, sprite.shape))
    x, y = sprites[number + 2 * (sprites[number].shape == "card")].box.center
    return game.size.point(Pixel(x * game.stage.scale, y * game.stage.scale))


def _widget(phone: VirtualPhone, label: str) -> Point:
    nodes = Screen(None, phone.front.dump().encode(), phone.display).nodes
    return next(node for node in nodes if node.label == label).box.center


def _mark(right: bool) -> str:
    return "ok   " if right else "WRONG"


if __name__ == "__main__":
    main()
