"""The demo game as the soak plays it: from a chosen scene, and by hand where words cannot say what to do."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from agent import Agent, Result
from devices.actions import Pinch
from devices.geometry import Pixel, Point
from devices.virtual import person
from devices.virtual.apps.game import Game
from devices.virtual.phone import VirtualPhone
from tools.benchmarks.game import game_of, place

Touch = Callable[[VirtualPhone], None]
_LOOKS = 4  # that the recorder gets before each touch


class WatchedGame(Game):
    offer_chance = 0  # the offer comes as an injection
    first_scene = "farm"
    keyboard_up = False

    def restart(self) -> None:
        super().restart()
        self.scene = self.first_scene

    def hit(self, at: Pixel) -> tuple[str, Callable[[], None] | None]:
        """The name and the handler of what a tap reaches. A button on a card is named with the card."""
        under = [sprite for sprite in self.sprites() if sprite.box.contains(self.stage.point(at))]
        top = next((sprite for sprite in under[::-1] if sprite.on_tap or sprite.shape == "shade"), None)
        if not (top and top.on_tap):
            return "nothing", None
        cards = [] if self.offer else [sprite.text for sprite in under if sprite.shape == "card"]
        return " ".join([top.text or top.shape, *cards]), top.on_tap


def tap(name: str) -> Touch:
    return lambda phone: person.touch(phone, place(game_of(phone), name))


def plant(phone: VirtualPhone) -> None:
    person.touch(phone, place(game_of(phone), "sack"), place(game_of(phone), "plot"), ms=800)


def zoom_in(phone: VirtualPhone) -> None:
    person.two_fingers(phone, *Pinch(True, Point(500, 450)).fingers)


def leap(phone: VirtualPhone) -> None:
    stick = place(game_of(phone), "stick")
    person.hold_and_tap(phone, (stick, Point(stick.x + 110, stick.y)), place(game_of(phone), "Jump"))


def demonstrate(agent_at: Callable[..., Agent], phone: VirtualPhone, touches: Sequence[Touch], flow: Path) -> Result:
    """Record some touches on the game. `agent_at` makes an agent for the phone."""
    ready = threading.Event()
    with agent_at(on_event=lambda event: event.kind == "ready" and ready.set()) as agent, ThreadPoolExecutor() as pool:
        recording = pool.submit(agent.collect, flow, app=Game.package)
        while not ready.wait(0.05):
            assert not recording.done(), recording.result()
        for touch in (*touches, lambda _: agent.cancel()):
            looks = phone.calls["takeScreenshot"]
            while phone.calls["takeScreenshot"] < looks + _LOOKS and not recording.done():
                time.sleep(0.02)
            touch(phone)
        return recording.result()
