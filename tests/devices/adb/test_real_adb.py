"""A run through Google's adb server, which reaches the virtual phone as it would one on Wi-Fi."""

import contextlib
import os
import socket
import struct
import subprocess
import threading
import time

import adbutils
import pytest

from agent import Agent
from devices.adb.server import Address, list_phones
from devices.errors import DeviceError
from devices.virtual.services import Services

NO_DISCOVERY = {
    "ADB_MDNS": "0",
    "ADB_EMU": "0",
    "ADB_USB": "0",
    "ADB_MDNS_AUTO_CONNECT": "0",
    "ADB_LOCAL_TRANSPORT_MAX_PORT": "5553",
}
MAX_DATA = 256 * 1024


class Adbd:
    """The phone's end of adb: many streams over one connection, with one unacknowledged write each."""

    def __init__(self, listener, services):
        self.listener, self.services, self.streams, self.sending = listener, services, {}, threading.Lock()

    def serve(self):
        with contextlib.suppress(OSError, struct.error):
            self.host, _ = self.listener.accept()
            self.host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            reader = self.host.makefile("rb")
            while True:
                command, remote, local, length, _, _ = struct.unpack("<4s5I", reader.read(24))
                self.handle(command, remote, local, reader.read(length))

    def handle(self, command, remote, local, data):
        if command == b"CNXN":
            self.send(b"CNXN", 0x01000001, MAX_DATA, b"device::ro.product.name=virtual;features=cmd")
        elif command == b"OPEN":
            self.open(remote, self.services.open(data.rstrip(b"\0").decode()))
        elif command == b"WRTE":
            with contextlib.suppress(OSError):
                self.streams[local][0].sendall(data)
            self.send(b"OKAY", local, remote)
        elif command == b"OKAY":
            self.streams[local][1].release()
        elif command == b"CLSE" and local:
            with contextlib.suppress(OSError):
                self.streams[local][0].shutdown(socket.SHUT_RDWR)

    def open(self, stream, service):
        if service is None:
            return self.send(b"CLSE", 0, stream)
        near, far = socket.socketpair()
        self.streams[stream] = near, (acknowledged := threading.Semaphore(0))
        self.send(b"OKAY", stream, stream)

        def run():
            with contextlib.suppress(OSError), far, far.makefile("rb") as reader:
                service(far, reader)

        def relay():
            with contextlib.suppress(OSError), near:
                while data := near.recv(MAX_DATA):
                    self.send(b"WRTE", stream, stream, data)
                    acknowledged.acquire()
                self.send(b"CLSE", stream, stream)

        for work in (run, relay):
            threading.Thread(target=work, daemon=True).start()
        return None

    def send(self, command, first, second, data=b""):
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self.sending:
            self.host.sendall(struct.pack("<4s5I", command, first, second, len(data), 0, magic) + data)


@pytest.fixture
def real_adb(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.delenv("ADBUTILS_ADB_PATH")
        try:
            binary = adbutils.adb_path()
        except adbutils.AdbError:
            pytest.skip("adb is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = Address("127.0.0.1", free.getsockname()[1])
    command = [binary, "-L", f"tcp:{address.port}", "server", "nodaemon"]
    with subprocess.Popen(command, env={**os.environ, **NO_DISCOVERY, "HOME": str(tmp_path)}) as server:
        try:
            for _ in range(200):
                with contextlib.suppress(DeviceError):
                    list_phones(address)
                    break
                time.sleep(0.1)
            yield address
        finally:
            server.kill()


def test_a_task_through_a_real_adb_server(real_adb, virtual):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=Adbd(listener, Services(virtual)).serve, daemon=True).start()
        serial = f"127.0.0.1:{listener.getsockname()[1]}"
        client = adbutils.AdbClient(real_adb.host, real_adb.port)
        client.connect(serial, timeout=20)
        client.wait_for(serial, timeout=20)
        with Agent(serial, adb=str(real_adb)) as agent:
            assert agent.run("open Settings, tap Display and turn on Dark theme").passed
    assert virtual.settings["secure ui_night_mode"] == "2"
