"""Watch the phones of some adb servers as they come and go, and lease each to one job at a time."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from agent.host.slot import Lease, PhoneState, Slot
from agent.settings import Settings
from agent.wiring import adb_servers
from devices.adb.link import in_background
from devices.adb.phone import Phone
from devices.adb.server import Address, list_phones, phone_identity, select_serial
from devices.errors import DeviceError, UsageError

_WATCH_SECONDS = 0.5


@dataclass(frozen=True)
class Choice:
    """The phones that a job may use, and how many of them at once."""

    names: tuple[str, ...] | None = None  # None takes any phone, also one that is plugged in later
    at_once: int | None = None

    @property
    def is_one_phone(self) -> bool:
        return self.names is not None and len(self.names) == 1


@contextlib.contextmanager
def open_pool(settings: Settings) -> Iterator[Pool]:
    with adb_servers(settings) as addresses, contextlib.closing(Pool(addresses, settings.adb_keyboard)) as pool:
        yield pool


class Pool:
    """All phones of the adb servers.

    A phone goes by its serial, or by SERIAL@HOST:PORT where another server has the same serial. adb can list one phone
    under several names: any of them can be asked for, but the phone counts once.
    """

    def __init__(self, addresses: list[Address], may_install_keyboard: bool = False) -> None:
        self.servers: dict[Address, str | None] = dict.fromkeys(addresses)  # what is wrong with each
        self._may_install_keyboard = may_install_keyboard
        self._slots: dict[str, Slot] = {}
        self._naming = threading.Lock()
        self._listing = {address: threading.Lock() for address in addresses}  # so that no older list wins
        self._closed = threading.Event()
        self._refresh(*addresses)
        self._watchers = [threading.Thread(target=self._watch, args=(address,), daemon=True) for address in addresses]
        for watcher in self._watchers:
            watcher.start()

    def phones(self) -> list[PhoneState]:
        return self.chosen(Choice())

    def choose(self, device: str | None) -> Choice:
        """Resolve `device`: a serial, a list, a count, `all`, or None for the only phone.

        Raises if none can be used.
        """
        slots = {slot.name: slot for slot in list(self._slots.values()) if slot.connection}
        if not slots and (problem := next(filter(None, self.servers.values()), None)):
            raise DeviceError(problem)
        problems, servers = {name: slot.unusable for name, slot in slots.items()}, ", ".join(map(str, self.servers))
        names = tuple(dict.fromkeys(filter(None, map(str.strip, (device or "").split(",")))))
        # A long number is a serial, as on some Xiaomi and Huawei phones.
        is_count = device is not None and device.isdecimal() and len(device) < 5 and device not in slots
        if is_count and not int(str(device)):
            raise UsageError("--device 0 asks for no phone. Give a count of 1 or more, a serial, or all.")
        if device == "all" or is_count:
            select_serial(problems, min(problems, key=lambda name: bool(problems[name]), default=None), servers)
            return Choice(None, int(str(device)) if is_count else None)
        if not (names or os.environ.get("ANDROID_SERIAL")):
            problems = {slot.name: slot.unusable for slot in _one_per_phone(slots.values())}
        distinct = {slot.name for slot in _one_per_phone(slots[name] for name in names if name in slots)}
        names = tuple(name for name in names if name in distinct or name not in slots)
        if len(names) > 1:
            select_serial(problems, next((name for name in names if problems.get(name, "") is None), names[0]), servers)
            return Choice(names)
        return Choice((select_serial(problems, names[0] if names else None, servers),))

    def choose_now(self, device: str | None) -> Choice:
        """Like `choose`, but ask adb again before refusing, since the phone may have been plugged in just now."""
        with contextlib.suppress(DeviceError):
            return self.choose(device)
        self._refresh(*self.servers)
        return self.choose(device)

    def chosen(self, choice: Choice) -> list[PhoneState]:
        slots = [slot for slot in list(self._slots.values()) if slot.connection or slot.lease]
        named = (slot for slot in slots if choice.names is None or slot.name in choice.names)
        return [self._state(slot) for slot in _one_per_phone(named)]

    def lease(self, name: str, job: str) -> Lease | None:
        slot = self._slots.get(name)
        return slot.take(job) if slot and not (self._closed.is_set() or self._leased_alias(slot)) else None

    def lease_any(self, choice: Choice, job: str) -> Lease | None:
        return next(filter(None, (self.lease(phone.serial, job) for phone in self.chosen(choice))), None)

    def problem(self, name: str) -> str | None:
        slot = self._slots.get(name)
        return slot.state().problem if slot else f"Phone {name} is not attached."

    def watch(self, name: str) -> Phone:
        return self._slots[name].watch()

    def close(self) -> None:
        self._closed.set()
        for closing in [in_background(slot.close) for slot in list(self._slots.values())]:
            closing.result()

    def _leased_alias(self, slot: Slot) -> Slot | None:
        """Return the slot through which this same phone is leased under another name, if there is one."""
        others = (other for other in list(self._slots.values()) if other is not slot and other.lease)
        return next((other for other in others if slot.identity and other.identity == slot.identity), None)

    def _state(self, slot: Slot) -> PhoneState:
        if alias := self._leased_alias(slot):
            return slot.state().model_copy(update=alias.state().model_dump(include={"state", "job", "lease_expires"}))
        return slot.state()

    def _watch(self, address: Address) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            self._refresh(address)
            for slot in self._of(address):
                if slot.needs_maintenance():
                    in_background(slot.maintain)

    def _refresh(self, *addresses: Address) -> None:
        for address in addresses:
            with self._listing[address]:
                self._update_slots(address)

    def _update_slots(self, address: Address) -> None:
        """Update the slots from one adb server's list of phones."""
        try:
            listed, self.servers[address] = {phone.serial: phone for phone in list_phones(address)}, None
        except DeviceError as error:
            listed, self.servers[address] = {}, str(error)
        with self._naming:
            for serial in sorted(listed.keys() - {slot.serial for slot in self._of(address)}):
                name = f"{serial}@{address}" if serial in self._slots else serial
                slot = Slot(name, address, serial, self._may_install_keyboard)
                slot.unusable, self._slots[name] = listed[serial].problem, slot
        arrived = [
            slot
            for slot in self._of(address)
            if slot.connection != "device" and slot.serial in listed and not listed[slot.serial].problem
        ]
        answers = [in_background(partial(phone_identity, address, slot.serial)) for slot in arrived]
        for slot, answer in zip(arrived, answers, strict=True):
            slot.identity = answer.result()
        for slot in self._of(address):
            gone = self.servers[address] or f"Phone {slot.name} is not attached. Check its cable."
            slot.unusable = listed[slot.serial].problem if slot.serial in listed else gone
            slot.connection = listed[slot.serial].state if slot.serial in listed else None

    def _of(self, address: Address) -> list[Slot]:
        return [slot for slot in list(self._slots.values()) if slot.address == address]


def _one_per_phone(slots: Iterable[Slot]) -> list[Slot]:
    """Keep one slot for each physical phone: the first that adb can use."""
    chosen: dict[object, Slot] = {}
    for slot in slots:
        first = chosen.setdefault(slot.identity or slot, slot)
        if first.unusable and not slot.unusable:
            chosen[slot.identity] = slot
    return list(chosen.values())
