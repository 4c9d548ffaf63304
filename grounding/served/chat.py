"""One question to a chat server, asked until there is a usable answer or no attempt is left."""

from __future__ import annotations

import base64
import contextlib
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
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
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60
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


class _Said(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


class _Failure(Exception):
    """A request that brought no answer. One that is `passing` is worth sending again."""

    def __init__(self, cause: str, fix: str, passing: bool = True, pause: float | None = None) -> None:
        self.cause, self.fix, self.passing, self.pause = cause, fix, passing, pause


class Chat:
    def __init__(self, endpoint: Endpoint, notify: Callable[[str], None]) -> None:
        self._endpoint, self._notify = endpoint, notify
        self._who = f"The model at {endpoint.url}"
        self.usage = Usage()

    def ask(self, prompt: str, jpeg: bytes | list[bytes] | None, read: Callable[[str], T]) -> T:
        """`read` raises BadAnswer to have the model told so and asked again."""
        messages = [_question(prompt, jpeg)]
        while True:
            choice = self._complete(messages)
            text = _THINKING.sub("", choice.message.content or "").strip()
            cut_off = choice.finish_reason == "length"
            try:
                if cut_off or not text:
                    raise BadAnswer("it was cut off at the length limit" if cut_off else "it is empty")
                return read(text)
            except BadAnswer as fault:
                if len(messages) // 2 + 1 >= self._endpoint.attempts:
                    fix = f'Check that `dialect` ("{self._endpoint.dialect}") is the model\'s, or use a stronger one.'
                    raise UnusableAnswer(
                        f"{self._who} gave no usable answer. The last was {self._quoted(text)!r}: {fault}. "
                        + ("Raise `max_tokens` in `options`." if cut_off else fix)
                    ) from None
                self._notify(f"Asking the model again, as its answer cannot be used: {fault}.")
                again = f"That answer cannot be used: {fault}. Answer again, briefly, in the form asked for."
                messages += [{"role": "assistant", "content": text[:_ECHOED] or "(nothing)"}, _question(again, None)]

    def _complete(self, messages: list[Message]) -> _Choice:
        failures = 0
        while True:
            try:
                return self._post(messages)
            except _Failure as failure:
                pause = min(_FIRST_PAUSE * 2**failures, _LONGEST_PAUSE) if failure.pause is None else failure.pause
                failures += 1
                if pause > _LONGEST_PAUSE:
                    failure.cause += f" and asks for a wait of {pause:.0f} s"
                if not failure.passing or failures >= self._endpoint.attempts or pause > _LONGEST_PAUSE:
                    # Not chained: the library's own error may quote the key.
                    raise ModelError(f"{self._who} {failure.cause}. {failure.fix}") from None
                self._notify(f"{self._who} {failure.cause}. Trying again in {pause:.1f} s.")
                time.sleep(pause)

    def _post(self, messages: list[Message]) -> _Choice:
        import openai

        endpoint, client = self._endpoint, self._client
        body = {**endpoint.options, "model": endpoint.name or "", "messages": messages, "stream": False}
        tokens, start = _Tokens(), time.perf_counter()
        try:
            completion = _Completion.model_validate_json(client.post("/chat/completions", cast_to=bytes, body=body))
            tokens = completion.usage or tokens
            return completion.choices[0]
        except openai.APITimeoutError:
            raise _Failure(f"did not answer in {endpoint.timeout:g} s", "Raise `timeout` if it is slow.") from None
        except openai.APIConnectionError as error:
            cause = f"cannot be reached ({self._quoted(str(error.__cause__ or error))})"
            raise _Failure(cause, "Start its server, or correct `url`.") from None
        except openai.APIStatusError as error:
            status, response = error.status_code, error.response
            fix = _FIXES.get(status, "Look at the server's log." if status >= 400 else "Set `url` to where it moved.")
            cause = f"answered {status} ({self._quoted(response.text) or response.reason_phrase})"
            pause = _seconds(response.headers.get("retry-after", ""))
            raise _Failure(cause, fix, status in (408, 429) or status >= 500, pause) from None
        except ValidationError:
            raise _Failure("did not answer with a chat completion", "Check `url`; it usually ends in /v1.") from None
        finally:
            ms = round((time.perf_counter() - start) * 1000)
            self.usage = self.usage.plus(Usage(1, tokens.prompt_tokens or 0, tokens.completion_tokens or 0, ms))

    @cached_property
    def _client(self) -> openai.OpenAI:
        import openai

        url, timeout = self._endpoint.url, self._endpoint.timeout
        # Screenshots go only to the address that the user gave: not after a redirect, nor to a proxy from loopback.
        http = openai.DefaultHttpxClient(
            event_hooks={"request": [self._set_headers]}, follow_redirects=False, trust_env=not is_loopback(url or "")
        )
        return openai.OpenAI(base_url=url, api_key="unused", timeout=timeout, max_retries=0, http_client=http)

    def _set_headers(self, request: Any) -> None:
        """The library adds headers from OPENAI_* variables, which are not meant for this server."""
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


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    with contextlib.suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
