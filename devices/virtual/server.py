"""An adb server on loopback whose phones are virtual."""

from __future__ import annotations

import contextlib
import socket
import socketserver
import sys
import threading
from collections.abc import Iterator

from devices.adb.server import Address
from devices.errors import UsageError
from devices.virtual.faults import Fault
from devices.virtual.phone import VirtualPhone
from devices.virtual.services import Services

_PROTOCOL_VERSION = 41


@contextlib.contextmanager
def serve(*phones: VirtualPhone, port: int = 0) -> Iterator[Address]:
    """Run an adb server for these phones. Port 0 picks a free port."""
    try:
        server = _Server(("127.0.0.1", port), _Connection)
    except (OSError, OverflowError) as error:
        raise UsageError(f"Cannot listen on port {port} ({error}). Choose another, or 0 for a free one.") from error
    server.phones = [Services(phone) for phone in phones]
    with server:
        accepting = threading.Thread(target=server.accept_until_closing, daemon=True)
        accepting.start()
        try:
            yield Address("127.0.0.1", server.server_address[1])
        finally:
            server.is_closing = True
            socket.create_connection(server.socket.getsockname()).close()  # which wakes it
            accepting.join()


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    request_queue_size = 128
    phones: list[Services]
    is_closing = False

    def accept_until_closing(self) -> None:
        """Like `serve_forever`, but without waking many times a second to see whether to stop."""
        while not self.is_closing:
            self.handle_request()


class _Connection(socketserver.StreamRequestHandler):
    server: _Server
    connection: socket.socket
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            request = self._request()
            if request == "host:version":
                self._reply("OKAY", f"{_PROTOCOL_VERSION:04x}")
            elif request in ("host:devices", "host:devices-l"):
                self._reply("OKAY", "".join(f"{serial}\t{_state(s.phone)}\n" for serial, s in self._attached().items()))
            elif request.endswith(":features"):
                self._reply("OKAY", "cmd")
            elif request.startswith(("host:tport:", "host:transport")):
                self._transport(request)
            else:
                self._reply("FAIL", "unknown host service")

    def _transport(self, request: str) -> None:
        attached = self._attached()
        serial = request.removeprefix("host:tport:serial:").removeprefix("host:transport:")
        if serial == request and len(attached) == 1:
            (serial,) = attached
        if serial not in attached:
            return self._reply("FAIL", f"device '{serial}' not found")
        if (state := _state(attached[serial].phone)) != "device":
            return self._reply("FAIL", f"device {state}")
        self.connection.sendall(b"OKAY" + ((1).to_bytes(8, "little") if "tport" in request else b""))
        if (service := attached[serial].open(self._request())) is None:
            return self._reply("FAIL", "closed")
        self.connection.sendall(b"OKAY")
        return service(self.connection, self.rfile)

    def _attached(self) -> dict[str, Services]:
        attached = (services for services in self.server.phones if Fault.UNPLUGGED not in services.phone.faults)
        return {name: services for services in attached for name in services.phone.names}

    def _request(self) -> str:
        try:
            return self.rfile.read(int(self.rfile.read(4), 16)).decode()
        except ValueError:
            raise ConnectionError from None

    def _reply(self, status: str, text: str) -> None:
        self.connection.sendall(b"%b%04x%b" % (status.encode(), len(text.encode()), text.encode()))


def _state(phone: VirtualPhone) -> str:
    return next((fault.value for fault in (Fault.UNAUTHORIZED, Fault.OFFLINE) if fault in phone.faults), "device")
