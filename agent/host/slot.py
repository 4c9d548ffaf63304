"""One phone in a pool: its open connection, its lease, and why it cannot be used."""

from __future__ import annotations

import contextlib
import threading
import time
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from devices.adb.health import health_problem
from devices.adb.hold import Hold
from devices.adb.phone import Phone, attach
from devices.adb.server import Address
from devices.errors import DeviceError
from tasks.records import now

_FIRST_LEASE_SECONDS = 120  # enough to connect; its holder renews it for what it does next
_RECHECK_SECONDS = 2


class PhoneState(BaseModel):
    serial: str
    adb: str
    connection: str | None
    state: Literal["ready", "busy", "aside", "unusable"]
    problem: str | None = None
    job: str | None = None
    lease_expires: datetime | None = None


class Slot:
    def __init__(self, name: str, address: Address, serial: str, may_install_keyboard: bool) -> None:
        self.name, self.address, self.serial = name, address, serial
        self.connection: str | None = None  # its state in `adb devices`, while it is attached
        self.unusable: str | None = None  # the problem that adb reports
        self.identity: str | None = None  # the same in every slot of one phone; asked once each time it attaches
        self.lease: Lease | None = None
        self._set_aside_reason: str | None = None
        self._held_elsewhere: str | None = None  # another process holds it
        self._recheck = 0.0
        self._may_install_keyboard = may_install_keyboard
        self._lock = threading.RLock()
        self._hold: Hold | None = None
        self._phone: Phone | None = None
        self._connection = contextlib.ExitStack()

    def state(self) -> PhoneState:
        lease, problem = self.lease, self.unusable or self._set_aside_reason or self._held_elsewhere
        busy = lease or (self._held_elsewhere and problem == self._held_elsewhere)
        return PhoneState(
            serial=self.name,
            adb=str(self.address),
            connection=self.connection,
            state="busy" if busy else "unusable" if self.unusable else "aside" if self._set_aside_reason else "ready",
            problem=problem,
            job=lease.job if lease else None,
            lease_expires=lease.expires if lease else None,
        )

    def take(self, job: str) -> Lease | None:
        """Lease the phone to a job, or return None if it is not ready."""
        if not self._lock.acquire(blocking=False):
            return None
        try:
            if self.state().state != "ready" or not self._acquire_hold():
                return None
            self.lease = Lease(self, job)
            return self.lease
        finally:
            self._lock.release()

    def phone_for(self, lease: Lease) -> Phone:
        with self._lock:
            if self.lease is not lease:
                raise DeviceError(f"The lease of phone {self.name} has expired: its job was silent for too long.")
            return self._connected()

    def give_back(self, lease: Lease, problem: str | None) -> None:
        with self._lock:
            if self.lease is not lease:
                return
            if problem:
                self._set_aside_reason, self._recheck = problem, time.monotonic() + _RECHECK_SECONDS
                self.close()
            elif self._hold:
                self._hold.offer()
            self.lease = None

    def watch(self) -> Phone:
        """Return the phone without a lease, for the console to look at. Nothing may be sent to it."""
        phone = self._phone
        if phone is None:
            with self._lock:
                if (problem := self.state().problem) or not (self._hold or self._acquire_hold()):
                    raise DeviceError(problem or str(self._held_elsewhere))
                if self._hold and not self.lease:
                    self._hold.offer()
                phone = self._connected()
        return phone

    def needs_maintenance(self) -> bool:
        if lease := self.lease:
            return lease.expired
        if hold := self._hold:
            return bool(self.unusable) or not hold.on_offer
        return (
            bool(self._set_aside_reason or self._held_elsewhere)
            and not self.unusable
            and time.monotonic() > self._recheck
        )

    def maintain(self) -> None:
        """End an expired lease, hand the phone to a process that asked for it, or check whether it has recovered."""
        if not self._lock.acquire(blocking=False):
            return
        try:
            if not self.needs_maintenance():
                return
            if self.lease:
                self.give_back(self.lease, f"The lease of phone {self.name} expired.")
            elif self._hold and self.unusable:
                self._set_aside_reason = self.unusable  # it may be restarting, so it has to pass a health check
                self.close()
            elif self._hold:
                self._acquire_hold()
            elif self._set_aside_reason:
                self._set_aside_reason = health_problem(self.address, self.serial)
                self._recheck = time.monotonic() + _RECHECK_SECONDS
            elif self._acquire_hold():
                self.close()
        finally:
            self._lock.release()

    def close(self) -> None:
        """Close the connection. It then refuses every call, so a job that has lost its lease cannot act."""
        self._phone = None
        self._connection.close()
        hold, self._hold = self._hold, None
        if hold:
            hold.close()

    def _acquire_hold(self) -> bool:
        """Take or keep the cross-process hold on the phone. Returns whether this process has it."""
        try:
            if self._hold and not self._hold.reclaim():
                self.close()
                raise DeviceError(f"Phone {self.name} is lent to another agent process.")
            self._hold, self._held_elsewhere = self._hold or Hold(self.address, self.serial), None
        except DeviceError as error:
            self._held_elsewhere, self._recheck = str(error), time.monotonic() + _RECHECK_SECONDS
        return self._hold is not None

    def _connected(self) -> Phone:
        assert self._hold is not None
        if self._phone is None:
            self._phone = self._connection.enter_context(attach(self._hold, self._may_install_keyboard))
        return self._phone


class Lease:
    """One job's exclusive use of a phone, for as long as the job keeps renewing it."""

    def __init__(self, slot: Slot, job: str) -> None:
        self.name, self.job = slot.name, job
        self._slot = slot
        self._was_warm = slot._phone is not None
        self.renew(_FIRST_LEASE_SECONDS)

    @property
    def expired(self) -> bool:
        return time.monotonic() > self._deadline

    def renew(self, seconds: float) -> None:
        seconds = min(seconds, timedelta(days=365).total_seconds())
        self._deadline, self.expires = time.monotonic() + seconds, now() + timedelta(seconds=seconds)

    def phone(self) -> Phone:
        phone = self._slot.phone_for(self)
        if self._was_warm:
            self._was_warm = False
            phone.wake()  # somebody may have locked it since its last job
        return phone

    def check_health(self) -> None:
        if problem := health_problem(self._slot.address, self._slot.serial):
            raise DeviceError(problem)

    def release(self, problem: str | None = None) -> None:
        """End the lease. With a problem, the phone is set aside until it recovers. Only the first call counts."""
        self._slot.give_back(self, problem)
