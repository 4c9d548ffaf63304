"""Ask an OpenAI-compatible chat server a question, until its answer is usable or no attempt is left."""

from __future__ import annotations

import base64
import ssl
import time
from collections.abc import Callable
from concurrent import futures
from typing import Any, TypeVar

from pydantic import ValidationError

from devices.errors import ModelError, UnusableAnswer
from devices.network import is_loopback
from grounding.served.answers import BadAnswer
from grounding.served.completion import Completion, Tokens
from grounding.served.decisions import Usage
from grounding.served.endpoint import Endpoint

T = TypeVar("T")
Message = dict[str, Any]
_QUOTED = 200  # characters of a server's or a model's words in a message
_ECHOED = 2000  # and of a bad answer, when asking again
_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent")
_POLL_SECONDS = 0.1
_NEW_LIMIT = "max_completion_tokens"  # what OpenAI's reasoning models take for `max_tokens`
_MOST_TOKENS = 16_384
_FIXES = {
    400: "Check `name` and `options`, and set `vision = false` if the model takes no pictures.",
    401: "Check `key`.",
    403: "Check `key`.",
    404: "Check `name`, and that `url` ends as the server expects, usually in /v1.",
    413: "Lower `max_pixels`.",
    429: "Try later, or raise the account's limits.",
}


class Chat:
    """A client for one endpoint. The openai SDK resends failed requests; this asks again after an unusable answer."""

    def __init__(
        self, endpoint: Endpoint, notify: Callable[[str], None], check_limits: Callable[[], None] = lambda: None
    ) -> None:
        """`check_limits` is called while a request is in flight. If it raises, the connection is dropped."""
        self._endpoint, self._notify, self._check_limits = endpoint, notify, check_limits
        self._who = f"The model at {endpoint.url}"
        self._options = dict(endpoint.options)
        self._may_adapt = "options" not in endpoint.model_fields_set  # the user's own are sent as they are
        self._requests = 0  # sent for the completion in progress
        self.usage = Usage()

    def ask(self, prompt: str, jpeg: bytes | list[bytes] | None, read: Callable[[str], T]) -> T:
        """Send a prompt and return `read(answer)`. If that raises BadAnswer, tell the model why and ask again."""
        messages, attempts_left = [_question(prompt, jpeg)], self._endpoint.attempts
        while True:
            attempts_left -= 1
            try:
                completion = self._complete(messages)
            except ValidationError:
                problem = f"{self._who} did not answer with a chat completion."
                if not attempts_left:
                    raise ModelError(f"{problem} Check `url`; it usually ends in /v1.") from None
                self._notify(f"{problem} Trying again.")
                continue
            text, cut_off = completion.text, completion.is_cut_off
            try:
                if cut_off or not text:
                    raise BadAnswer("it was cut off at the length limit" if cut_off else "it is empty")
                return read(text)
            except BadAnswer as fault:
                if not attempts_left:
                    fix = f'Check that `dialect` ("{self._endpoint.dialect}") is the model\'s, or use a stronger one.'
                    raise UnusableAnswer(
                        f"{self._who} gave no usable answer. The last was {self._quoted(text)!r}: {fault}. "
                        + (f"Raise `{self._limit_name}` in `options`." if cut_off else fix)
                    ) from None
                self._notify(f"Asking the model again, as its answer cannot be used: {fault}.")
                if not (cut_off and self._raise_limit()):
                    again = f"That answer cannot be used: {fault}. Answer again, briefly, in the form asked for."
                    echo = {"role": "assistant", "content": text[:_ECHOED] or "(nothing)"}
                    messages += [echo, _question(again, None)]

    @property
    def _limit_name(self) -> str:
        return _NEW_LIMIT if _NEW_LIMIT in self._options else "max_tokens"

    def _raise_limit(self) -> bool:
        """Give a model that thinks at length more tokens from now on. Returns whether it got any."""
        limit = self._options.get(self._limit_name)
        if not (self._may_adapt and isinstance(limit, int) and limit < _MOST_TOKENS):
            return False
        self._options[self._limit_name] = limit * 4
        return True

    def _drop_refused_option(self, refusal: str) -> bool:
        """Rename or leave out the default option that a server's refusal names. Returns whether there was one."""
        name = next((name for name in self._options if name in refusal), None)
        if not (self._may_adapt and name):
            return False
        value = self._options.pop(name)
        if name == "max_tokens" and _NEW_LIMIT in refusal:
            self._options[_NEW_LIMIT] = value
        return True

    def _complete(self, messages: list[Message]) -> Completion:
        import openai

        while True:
            try:
                return self._request(messages)
            except openai.APITimeoutError:
                problem = f"did not answer in {self._endpoint.timeout:g} s. Raise `timeout` if it is slow."
            except openai.APIConnectionError as error:
                cause = self._quoted(str(error.__cause__ or error))
                problem = f"cannot be reached ({cause}). Start its server, or correct `url`."
            except openai.APIStatusError as error:
                status, response = error.status_code, error.response
                if status in (400, 422) and self._drop_refused_option(response.text):
                    continue
                usual = "Look at the server's log." if status >= 400 else "Set `url` to where it moved."
                fix, wait = _FIXES.get(status, usual), self._quoted(response.headers.get("retry-after", ""))
                problem = f"answered {status} ({self._quoted(response.text) or response.reason_phrase})"
                problem += f" and asks for a wait of {wait} s. {fix}" if wait.isdecimal() else f". {fix}"
            raise ModelError(f"{self._who} {problem}")  # not chained: the SDK's own error may quote the key

    def _request(self, messages: list[Message]) -> Completion:
        """Post on another thread, and keep this one free to cancel that and to tell of the SDK's retries."""
        from anyio.from_thread import start_blocking_portal

        self._check_limits()
        body = {**self._options, "model": self._endpoint.name or "", "messages": messages, "stream": False}
        tokens, start, self._requests, told = Tokens(), time.perf_counter(), 0, 1
        try:
            with start_blocking_portal() as portal:  # which cancels its task when the block raises
                reply, done = portal.start_task_soon(self._post, body), False
                while not done:
                    done = bool(futures.wait([reply], _POLL_SECONDS).done)
                    while told < self._requests:
                        told += 1
                        attempt = f"{told} of {self._endpoint.attempts}"
                        self._notify(f"{self._who} failed to answer. Trying again ({attempt}).")
                    self._check_limits()
            completion = Completion.model_validate_json(reply.result())
            tokens = completion.usage or tokens
            return completion
        finally:
            ms = round((time.perf_counter() - start) * 1000)
            spent = Usage(self._requests, tokens.prompt_tokens or 0, tokens.completion_tokens or 0, ms)
            self.usage = self.usage.plus(spent)

    async def _post(self, body: dict[str, Any]) -> bytes:
        import openai

        url, timeout, retries = self._endpoint.url or "", self._endpoint.timeout, self._endpoint.attempts - 1
        # Loading the certificate authorities takes 30 ms, so plain HTTP gets a context that trusts none.
        verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if url.startswith("http://") else True
        try:
            # Screenshots go only to the address that the user gave: not after a redirect, nor to a proxy from loopback.
            http = openai.DefaultAsyncHttpxClient(
                event_hooks={"request": [self._prepare]},
                follow_redirects=False,
                trust_env=not is_loopback(url),
                verify=verify,
            )
        except (ImportError, ValueError):  # not quoted: a proxy's address may hold a password
            raise ModelError(
                f"{self._who} cannot be reached through the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. Unset "
                "that, or give an http:// address. A socks5:// one works after `pip install socksio`."
            ) from None
        async with openai.AsyncOpenAI(
            base_url=self._endpoint.url, api_key="unused", timeout=timeout, max_retries=retries, http_client=http
        ) as client:
            return await client.post("/chat/completions", cast_to=bytes, body=body)

    async def _prepare(self, request: Any) -> None:
        """Count a request, and leave it only our headers: the SDK adds some from OPENAI_*, meant for another server."""
        self._requests += 1
        for name in [name for name in request.headers if name not in _HEADERS]:
            del request.headers[name]
        if self._endpoint.key:
            request.headers["authorization"] = f"Bearer {self._endpoint.key.get_secret_value()}"

    def _quoted(self, text: str) -> str:
        key = self._endpoint.key
        return " ".join((text.replace(key.get_secret_value(), "***") if key else text).split())[:_QUOTED]


def _question(text: str, jpeg: bytes | list[bytes] | None) -> Message:
    if jpeg is None:
        return {"role": "user", "content": text}
    encoded = (base64.b64encode(one).decode() for one in (jpeg if isinstance(jpeg, list) else [jpeg]))
    pictures = [{"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{one}"}} for one in encoded]
    return {"role": "user", "content": [*pictures, {"type": "text", "text": text}]}
