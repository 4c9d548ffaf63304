"""The phones of all workers as one replay sees them: what they are called, and which of them it uses."""

from __future__ import annotations

import math
import time
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from agent.host.cluster.messages import Offer
from agent.host.cluster.scheduling import PhoneFilter
from devices.errors import DeviceError, UsageError


@dataclass
class Phone:
    worker: str
    serial: str
    offer: Offer
    name: str = ""
    last_healthy: float = -math.inf

    @property
    def possible_names(self) -> tuple[str, str, str]:
        place = urlsplit(self.worker)
        return self.serial, f"{self.serial}@{place.hostname}", f"{self.serial}@{place.netloc}"


class PhoneRegistry:
    """Tracks the workers' phones.

    A phone goes by its serial, or by SERIAL@HOST where several hosts have the same serial, as emulators do.
    """

    def __init__(self, device: str | None, phone_wait: float) -> None:
        self.problems: dict[str, str | None] = {}  # of each worker that has been heard from
        self._device, self._phone_wait = device or "all", phone_wait
        self._known: dict[tuple[str, str], Phone] = {}
        self._used: list[Phone] = []
        self._named: list[str] = []
        self.count: int | None = None
        self._gone: set[str] = set()

    def update_offers(self, worker: str, offers: dict[str, Offer], problem: str | None) -> None:
        """Record a worker's latest list of phones. Those missing from it become unusable."""
        self.problems[worker] = problem
        for serial, offer in offers.items():
            self._known.setdefault((worker, serial), Phone(worker, serial, offer))
        for phone in [phone for phone in self._known.values() if phone.worker == worker]:
            if not phone.offer.problem:
                phone.last_healthy = time.monotonic()
            absent = Offer(state="unusable", problem=problem or f"Phone {phone.serial} is not attached.")
            phone.offer = offers.get(phone.serial, absent)

    def lose(self, worker: str, problem: str) -> None:
        self.update_offers(worker, {}, problem)
        self._gone.add(worker)

    def choose(self) -> list[str]:
        """Resolve `device` to the names of phones. Raises if none of them can be used."""
        device, serials = self._device, {phone.serial for phone in self._known.values()}
        if device.isdecimal() and len(device) < 5 and device not in serials:
            if not (count := int(device)):
                raise UsageError("--device 0 asks for no phone. Give a count of 1 or more, a serial, or all.")
            self.count = count
        elif device != "all":
            self._named = list(dict.fromkeys(filter(None, map(str.strip, device.split(",")))))
        phones = sorted(self._selected(), key=lambda phone: (bool(phone.offer.problem), phone.offer.state, phone.name))
        missing = [name for name in self._named if all(name not in phone.possible_names for phone in phones)]
        if all(phone.offer.problem for phone in phones):
            reasons = [self.why_not(PhoneFilter(name, ())).problem for name in missing]
            reasons += [phone.offer.problem for phone in phones] + list(filter(None, self.problems.values()))
            details = " ".join(dict.fromkeys(reasons)) or "Attach one to a worker's adb server."
            raise DeviceError(f"No worker has a phone that can be used. {details}")
        return [phone.name for phone in phones[: self.count]] + missing

    def use_for(self, filters: Collection[PhoneFilter]) -> dict[str, dict[str, str]]:
        """Choose the phones to use for these filters, by worker. The rest are freed for other replays."""
        bound, unbound = (
            {phone_filter.only for phone_filter in filters},
            [phone_filter for phone_filter in filters if not phone_filter.only],
        )
        free = [phone for phone in self._selected() if phone.offer.state == "free"]
        wanted = [
            phone
            for phone in free
            if phone.name in bound or any(phone_filter.suits(phone.name) for phone_filter in unbound)
        ]
        before = {phone.name for phone in self._used}
        self._used = sorted(wanted, key=lambda phone: (phone.name not in before, phone.name))[: self.count]
        assignment: dict[str, dict[str, str]] = {}
        for phone in self._used:
            assignment.setdefault(phone.worker, {})[phone.serial] = phone.name
        return assignment

    def workers_for(self, phone_filter: PhoneFilter) -> set[str]:
        return {phone.worker for phone in self._used if phone_filter.suits(phone.name)}

    def may_get_phone(self, phone_filter: PhoneFilter) -> bool:
        """Whether a matching phone is usable, or was so recently enough that it may come back."""
        since = time.monotonic() - self._phone_wait
        return any(
            phone.offer.state != "barred" and (not phone.offer.problem or phone.last_healthy > since)
            for phone in self._selected()
            if phone_filter.suits(phone.name)
        )

    def why_not(self, phone_filter: PhoneFilter) -> Offer:
        """Return the offer that best explains why no phone passes the filter."""
        offers = [phone.offer for phone in self._selected() if phone_filter.suits(phone.name)]
        unknown = (
            f"Phone {phone_filter.only} is not attached to any worker." if phone_filter.only else "No phone is left."
        )
        return min(offers, key=lambda offer: offer.state != "barred", default=Offer(state="unusable", problem=unknown))

    def _selected(self) -> list[Phone]:
        """Return the phones that `device` selects, after giving each new phone its shortest unique name."""
        known = self._known.values()
        for phone in [phone for phone in known if not phone.name]:
            others = [other for other in known if other is not phone and other.worker not in self._gone]
            taken = {name for other in others for name in other.possible_names}
            phone.name = min(phone.possible_names, key=lambda name: name in taken)
        return [phone for phone in known if not self._named or not set(self._named).isdisjoint(phone.possible_names)]
