"""Send HTTP requests to a daemon, and turn its refusals into our errors."""

from __future__ import annotations

import contextlib
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from agent.host.errors import HostError
from devices.errors import DeviceError, UsageError
from devices.network import is_loopback

_ANSWER_SECONDS = 60
_POLL_RETRY = Retry(
    total=3,
    backoff_factor=0.5,
    allowed_methods={"GET"},  # a request that starts or changes something is never sent twice
    status_forcelist={429, *range(500, 600)},
    raise_on_status=False,
    respect_retry_after_header=False,
)


class Unreachable(HostError):
    """The daemon does not answer."""


class Connection:
    def __init__(self, url: str, token: str, local: bool) -> None:
        if not (token.isascii() and token.isprintable()):
            raise UsageError("AGENT_TOKEN is not ASCII text, so it is not the daemon's token. Copy that again.")
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._http, self._retrying_http = requests.Session(), requests.Session()
        for scheme in ("http://", "https://"):
            self._retrying_http.mount(scheme, HTTPAdapter(max_retries=_POLL_RETRY))
        for session in (self._http, self._retrying_http):
            session.headers["Authorization"] = f"Bearer {token}".strip()
            with contextlib.suppress(ValueError):  # a bad address is reported by the first request
                session.trust_env = not (local or is_loopback(self.url))  # a proxy would be handed the token

    def json(self, method: str, path: str, **options: Any) -> Any:
        try:
            return self.request(method, path, **options).json()
        except ValueError:
            raise UsageError(
                f"{self.url} does not answer as a daemon does. Give the address that `agent serve` prints."
            ) from None

    def read(self, path: str, **params: float) -> requests.Response:
        """GET with retries, so that a brief network failure does not end a running job."""
        return self._send(self._retrying_http, "GET", path, timeout=_ANSWER_SECONDS, params=params)

    def request(self, method: str, path: str, timeout: float = _ANSWER_SECONDS, **options: Any) -> requests.Response:
        """Send a request exactly once."""
        return self._send(self._http, method, path, timeout=timeout, **options)

    def _send(self, session: requests.Session, method: str, path: str, **options: Any) -> requests.Response:
        try:
            answer = session.request(method, f"{self.url}/api/{path}", allow_redirects=False, **options)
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
