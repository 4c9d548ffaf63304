"""Mask the credentials in apps' logs. Nobody declared them, so they are recognised by their shape."""

from __future__ import annotations

import re

_HEADER = r"(?:authorization|cookie|x-[\w-]*(?:key|token))"
_KEY = r"(?:token|secret|password|passwd|api[_-]?key|jwt|session[_-]?id)"
_ASSIGNED = r"""\\?["']?[ \t]*[:=][ \t]*\[?\\?["']?"""
# In each, the first group is what introduces the credential, and stays.
_CREDENTIALS = [
    re.compile(rf"({_HEADER}{_ASSIGNED})(?!\$\{{)[^\s\"'\\][^\r\n]*", re.IGNORECASE),
    re.compile(r"(\bbearer(?:[ \t:=+]|%20)+)[\w.~+/=%-]{6,}", re.IGNORECASE),
    re.compile(rf"({_KEY}{_ASSIGNED})(?!\$\{{)[^\s\"'\\&,;:=}}\[]{{6,}}", re.IGNORECASE),
    re.compile(r"()eyJ[\w-]{6,}(?:\.[\w-]*){1,4}"),  # a JSON web token
    re.compile(r"(://[^\s/:@]+:)[^\s/@]+(?=@)"),  # a password in a URL
]


def mask_credentials(log: str) -> str:
    for pattern in _CREDENTIALS:
        log = pattern.sub(r"\1***", log)
    return log
