"""Recognise a secret field or parameter by its name."""

from __future__ import annotations

import re

SECRET_WORDS = re.compile(
    r"pass(word|wd|code|phrase)|(?<![a-z])(pass|pwd?|pin|otp|cvv|key)(?![a-z])|secret|token|apikey|密码|口令|验证码",
    re.IGNORECASE,
)
_SECRET_NAMES = re.compile(
    r"jwt|bearer|credential|cookie|authori[sz]ation|mnemonic|passport|passkey|social_?security|pincode|^card$"
    r"|(?<![a-z])(o?auth|[th]otp|[2m]fa|cv[cv]|csc|ccn?|pan|iban|ssn|puk|psk|dsn|creds)(?![a-z])"
    r"|(credit|debit|bank|gift|payment)_?card|bank_?account|session_?id|connection_?string"
    r"|(card|cc|account|routing|licen[cs]e)_?(num|no(?![a-z]))|(tax|national)_?id"
    r"|(access|private|signing|license|encryption|ssh)key|(seed|recovery)_?(phrase|words)"
    r"|(security|verification|recovery|backup|access|auth|sms|otp|card|login|one_?time)_?(code|answer)|卡号|身份证|密钥",
    re.IGNORECASE,
)


def sounds_secret(name: str) -> bool:
    """Whether a parameter's name says that its value is a secret."""
    return bool(SECRET_WORDS.search(name) or _SECRET_NAMES.search(name))
