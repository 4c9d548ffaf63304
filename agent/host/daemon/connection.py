"""HTTP to a daemon, with its refusals as our errors."""

from __future__ import annotations

import contextlib
import time
from typing import Any

import requests

from agent.host.errors import HostError
from devices.errors import DeviceError, UsageError
from devices.network import is_loopback

_ANSWER_SECONDS = 60
_RETRIES = 3
_RETRY_SECONDS = 1


class Unreachable(HostError):
    pass


class Connection:
    def __init__(self, url: str, token: str, local: bool) -> None:
        if not (token.isascii() and token.isprintable()):
            raise UsageError("AGENT_TOKEN is not ASCII text, so it is not the daemon's token. Copy that again.")
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._http = requests.Session()
        self._http.headers["Authorization"] = f"Bearer {token}".strip()
        with contextlib.suppress(ValueError):  # the first request says that it is no address
            self._http.trust_env = not (local or is_loopback(self.url))  # a proxy would be handed the token

    def json(self, method: str, path: str, **options: Any) -> Any:
        try:
            return self.request(method, path, **options).json()
        except ValueError:
            raise UsageError(
                f"{self.url} does not answer as a daemon does. Give the address that `agent serve` prints."
            ) from None

    def read(self, path: str, **params: float) -> requests.Response:
        """For a job under way, which a hiccup of the network should not end."""
        for _ in range(_RETRIES):
            with contextlib.suppress(HostError):
                return self.request("GET", path, params=params)
            time.sleep(_RETRY_SECONDS)
        return self.request("GET", path, params=params)

    def request(self, method: str, path: str, timeout: float = _ANSWER_SECONDS, **options: Any) -> requests.Response:
        try:
            answer = self._http.request(
                method, f"{self.url}/api/{path}", timeout=timeout, allow_redirects=False, **options
            )
        except ValueError:
            raise UsageError(f"{self.url!r} is not an address. Give one such as http://127.0.0.1:8700.") from None
        except requests.RequestException as error:
            raise Unreachable(
                f"The daemon at {self.url} does not answer ({type(error).__name__}). Start it with `agent serve`."
            ) from None
        if answer.status_code < 300:
            return answer
        detail = f"it answered {answer.status_code}. Check that this is the address that `agent serve` prints."
        with contextlib.suppress(ValueError, KeyError, TypeError):
            detail = answer.json()["detail"]
        if answer.status_code == 409:
            raise DeviceError(detail)
        busy = answer.status_code == 429 or answer.status_code >= 500
        raise (HostError if busy else UsageError)(f"The daemon at {self.url} refused: {detail}")
