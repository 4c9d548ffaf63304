"""Spotting text that an app failed to fill in, translate or decode."""

from __future__ import annotations

import re

_ADDRESS = re.compile(r"\w+://\S+|\bwww\.\S+|\S+@\S+|(?<!\S)/\S+/\S+")
_BROKEN = re.compile(
    "|".join(
        [
            r"(?<![A-Za-z_])(?:null|undefined|NaN)+(?![A-Za-z_]| and void)|\bNULL\b|[(<](?:nil)[)>]|^nil$",
            r"[$€£¥₹] ?(?:None|nan|nil|Null|Infinity|inf)\b|-Infinity\b|\bInvalid Date\b",
            r"\[object \w+\]|\bInstance of '\w+'|\bOptional[(\[].*[)\]]|\b[a-z]+(?:\.\w+)+@[\da-f]{5,8}\b",
            r"\{\{ ?[\w.]+ ?\}\}|[$%#]?\{[\w.]*(?:[,:][^{}]*)?\}",  # {{name}}, ${name}, {0}
            r"(?<![\d%])%(?:\d+\$)?(?:[-+0,]?\d*(?:\.\d+)?l{0,2}[sdf]|@)(?![A-Za-z])",  # %s, %1$d, %.2f
            r"@string/\w+|\[missing .*\]|</?(?:b|i|p|br|span|div|font|strong) ?/?>|&(?:amp|nbsp|lt|gt|quot|#\d+);",
            # Undecodable bytes, and UTF-8 that was read as Windows-1252 or GBK.
            r"\ufffd|[ÃÂ][\x80-\xbf]|â[€‚„].|(?:[ÐÑØÙ][\x80-\xbf\u0152-\u2122]){2}"
            r"|(?:[ã-í][\x80-\xbf\u0152-\u2122]{2}){2}|锟斤拷",
        ]
    )
)
_KEY = re.compile(r"[A-Za-z][A-Za-z\d]+(?:[._][A-Za-z][A-Za-z\d]*)+")
# A dotted name that starts or ends so is a package, a domain or a file.
_DOMAINS = frozenset(
    "com org net edu gov io app dev co me tv ai info biz xyz site online shop store cloud test example".split()  # noqa: SIM905
)
_PACKAGE_STARTS = frozenset(["com", "org", "net", "io", "android", "androidx", "java", "kotlin", "www"])
_EXTENSIONS = frozenset(
    ["jpeg", "json", "html", "docx", "xlsx", "pptx", "webp", "webm", "heic", "flac", "yaml", "epub"]
)
_KEY_ENDINGS = frozenset(["ok", "yes", "no", "add", "buy", "pay", "new", "all", "on", "off", "one", "end"])
# Words that developers put in the names of strings. Two words alone ("ann.smith", "ann_smith") may be a user's name.
_KEY_WORDS = frozenset(
    """
    title subtitle label message msg text description desc button btn hint header heading body caption placeholder
    error success failed failure toast dialog screen action cta string str lbl common confirm confirmation status
    """.split()  # noqa: SIM905
)


def broken_part(text: str) -> str | None:
    """Return the part of a text that no user was meant to see: `null`, `{0}`, `%s`, a string's key or mojibake."""
    if found := _BROKEN.search(_ADDRESS.sub(_unless_an_object, text)):
        return found[0]
    pieces = [piece.strip(".,:;!?()[]\"'") for piece in text.split()]
    return next((piece for piece in pieces if _is_a_key(piece, stands_alone=len(pieces) == 1)), None)


def _unless_an_object(address: re.Match[str]) -> str:
    """Blank an address, but keep what only looks like one: "%@", and Java's "app.User@1b6d3586"."""
    return address[0] if re.search(r"%@|@[\da-f]{5,8}$", address[0]) else " "


def _is_a_key(piece: str, stands_alone: bool) -> bool:
    if not _KEY.fullmatch(piece):
        return False
    parts = re.split(r"[._]", piece.lower())
    if "." in piece:
        ending = piece.lower().rpartition(".")[2]
        is_a_suffix = ending in _DOMAINS or ending in _EXTENSIONS or len(ending) <= 3
        starts_with_a_country = len(parts[0]) == 2 and _KEY_WORDS.isdisjoint(parts)
        is_plainly_a_key = ending in _KEY_WORDS or ending in _KEY_ENDINGS
        if (is_a_suffix and not is_plainly_a_key) or parts[0] in _PACKAGE_STARTS or starts_with_a_country:
            return False
    has_a_key_word = not _KEY_WORDS.isdisjoint(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", piece))
    return has_a_key_word or (stands_alone and len(parts) > 2 and all(map(str.isalpha, parts)))
