"""Ask an OpenAI-compatible chat server a question, until its answer is usable or no attempt is left."""

from __future__ import annotations

import base64
import re
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from devices.errors import ModelError, UnusableAnswer
from devices.network import is_loopback
from grounding.served.answers import BadAnswer
from grounding.served.decisions import Usage
from grounding.served.endpoint import Endpoint

if TYPE_CHECKING:
    import openai

T = TypeVar("T")
Message = dict[str, Any]
_QUOTED = 200  # characters of a server's or a model's words in a message
_ECHOED = 2000  # and of a bad answer, when asking again
_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent")
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_FIXES = {
    400: "Check `name` and `options`, and set `vision = false` if the model takes no pictures.",
    401: "Check `key`.",
    403: "Check `key`.",
    404: "Check `name`, and that `url` ends as the server expects, usually in /v1.",
    413: "Lower `max_pixels`.",
    429: "Try later, or raise the account's limits.",
}


class _Reply(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Reply
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


class Chat:
    """A client for one endpoint. The openai SDK resends failed requests; this asks again after an unusable answer."""

    def __init__(self, endpoint: Endpoint, notify: Callable[[str], None]) -> None:
        self._endpoint, self._notify = endpoint, notify
        self._who = f"The model at {endpoint.url}"
        self._requests = 0  # sent for the completion in progress
        self.usage = Usage()

    def ask(self, prompt: str, jpeg: bytes | list[bytes] | None, read: Callable[[str], T]) -> T:
        """Send a prompt and return `read(answer)`. If that raises BadAnswer, tell the model why and ask again."""
        messages, attempts_left = [_question(prompt, jpeg)], self._endpoint.attempts
        while True:
            attempts_left -= 1
            try:
                choice = self._complete(messages)
            except ValidationError:
                problem = f"{self._who} did not answer with a chat completion."
                if not attempts_left:
                    raise ModelError(f"{problem} Check `url`; it usually ends in /v1.") from None
                self._notify(f"{problem} Trying again.")
                continue
            text = _THINKING.sub("", choice.message.content or "").strip()
            cut_off = choice.finish_reason == "length"
            try:
                if cut_off or not text:
                    raise BadAnswer("it was cut off at the length limit" if cut_off else "it is empty")
                return read(text)
            except BadAnswer as fault:
                if not attempts_left:
                    fix = f'Check that `dialect` ("{self._endpoint.dialect}") is the model\'s, or use a stronger one.'
                    raise UnusableAnswer(
                        f"{self._who} gave no usable answer. The last was {self._quoted(text)!r}: {fault}. "
                        + ("Raise `max_tokens` in `options`." if cut_off else fix)
                    ) from None
                self._notify(f"Asking the model again, as its answer cannot be used: {fault}.")
                again = f"That answer cannot be used: {fault}. Answer again, briefly, in the form asked for."
                messages += [{"role": "assistant", "content": text[:_ECHOED] or "(nothing)"}, _question(again, None)]

    def _complete(self, messages: list[Message]) -> _Choice:
        import openai

        endpoint, client = self._endpoint, self._client
        body = {**endpoint.options, "model": endpoint.name or "", "messages": messages, "stream": False}
        tokens, start, self._requests = _Tokens(), time.perf_counter(), 0
        try:
            completion = _Completion.model_validate_json(client.post("/chat/completions", cast_to=bytes, body=body))
            tokens = completion.usage or tokens
            return completion.choices[0]
        except openai.APITimeoutError:
            problem = f"did not answer in {endpoint.timeout:g} s. Raise `timeout` if it is slow."
        except openai.APIConnectionError as error:
            cause = self._quoted(str(error.__cause__ or error))
            problem = f"cannot be reached ({cause}). Start its server, or correct `url`."
        except openai.APIStatusError as error:
            status, response = error.status_code, error.response
            fix = _FIXES.get(status, "Look at the server's log." if status >= 400 else "Set `url` to where it moved.")
            wait = self._quoted(response.headers.get("retry-after", ""))
            problem = f"answered {status} ({self._quoted(response.text) or response.reason_phrase})"
            problem += f" and asks for a wait of {wait} s. {fix}" if wait.isdecimal() else f". {fix}"
        finally:
            ms = round((time.perf_counter() - start) * 1000)
            spent = Usage(self._requests, tokens.prompt_tokens or 0, tokens.completion_tokens or 0, ms)
            self.usage = self.usage.plus(spent)
        raise ModelError(f"{self._who} {problem}")  # not chained: the SDK's own error may quote the key

    @cached_property
    def _client(self) -> openai.OpenAI:
        import openai

        url, timeout = self._endpoint.url, self._endpoint.timeout
        # Screenshots go only to the address that the user gave: not after a redirect, nor to a proxy from loopback.
        http = openai.DefaultHttpxClient(
            event_hooks={"request": [self._set_headers, self._count_request]},
            follow_redirects=False,
            trust_env=not is_loopback(url or ""),
        )
        retries = self._endpoint.attempts - 1
        return openai.OpenAI(base_url=url, api_key="unused", timeout=timeout, max_retries=retries, http_client=http)

    def _count_request(self, request: Any) -> None:
        self._requests += 1
        if self._requests > 1:
            self._notify(f"{self._who} failed to answer. Trying again ({self._requests} of {self._endpoint.attempts}).")

    def _set_headers(self, request: Any) -> None:
        """Send only our own headers. The SDK adds some from OPENAI_* variables, which are meant for another server."""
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
