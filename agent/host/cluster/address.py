"""Check the address of a Dask scheduler. This can be imported without Dask."""

from __future__ import annotations

from importlib.util import find_spec
from urllib.parse import urlsplit

from agent.host.errors import HostError
from devices.errors import UsageError


def check_address(address: str) -> str | None:
    """Raise unless Dask is installed and can use this address. Returns a warning if the address is insecure."""
    if find_spec("distributed") is None:
        raise UsageError("A cluster needs Dask, from the `cluster` extra. Run: pip install 'distributed>=2025.1'")
    import dask.config

    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme not in ("tcp", "tls") or not (parts.hostname and parts.port):
            raise ValueError
    except ValueError:
        raise UsageError(
            f"{address!r} is not a Dask scheduler's address. Give tls://HOST:PORT or tcp://HOST:PORT."
        ) from None
    if parts.scheme == "tls" and not dask.config.get("distributed.comm.tls.ca-file", None):
        raise UsageError(
            f"{address} needs certificates. Name them in Dask's configuration, under distributed.comm.tls."
        )
    if parts.scheme == "tcp" and parts.hostname not in ("127.0.0.1", "::1", "localhost"):
        return "Without TLS, whoever reaches this cluster can run code on its hosts and read secrets. Use tls://."
    return None


def unreachable(address: str, error: Exception) -> HostError:
    """Build the error for a scheduler that does not answer."""
    return HostError(
        f"No Dask scheduler answers at {address} ({error.__cause__ or error}). Start one with `dask scheduler`, and "
        "check the address and the certificates."
    )
