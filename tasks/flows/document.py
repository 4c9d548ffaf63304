"""Parse a flow file into YAML nodes, which know their line numbers. Every scalar stays text."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import get_args

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.reader import ReaderError

from devices.errors import UsageError
from devices.text import with_pairs_joined
from tasks.files import read_text
from tasks.flows.kinds import Kind

MOST_STEPS = 10_000  # with those of sub-flows, each time that they are included
_LARGEST_MB = 1
_DEEPEST = 50  # lists and mappings within each other
_MOST_VALUES = 200_000  # counting what aliases expand to
_CHARACTERS_A_VALUE = 100
_EXACT = ("input", "expect", "expect not", "until", "if", "if not", "when", "assert", "if true")
_WIDE_SPACE = re.compile(
    r"^ *(?:[\xa0\u3000][ \xa0\u3000]*(?:-|\w+:)\s|(?:-|(?:- )?[a-z]+:)[\xa0\u3000])", re.MULTILINE
)
# An item of a list, other than a point or a recorded look; or a kind of step in brackets.
_STEP = re.compile(
    r"^ *- +(?![\[\d ]|{? *(?:at|label|screen|was):)"
    rf"|[\[,]\s*(?:{{ *)?\"?(?:{'|'.join(get_args(Kind))})(?=\"? *[:,\]])",
    re.MULTILINE,
)
_QUOTE = "Put the text in quotes"
_FROM_A_BRACKET = re.compile(r"(?<!\$)[{\[].*")
_REFERENCE = re.compile(r"\$\{([\w.]+)\}")
_BRACES = str.maketrans("\ufdd0\ufdd1", "{}")  # from two code points that Unicode keeps for a program's own use


def with_references_hidden(text: str) -> str:
    """Disguise the braces of each ${name} inside brackets, as in `{next to: ${item}}`, which YAML would refuse."""
    return _FROM_A_BRACKET.sub(lambda rest: _REFERENCE.sub("$\ufdd0\\1\ufdd1", rest[0]), text)


def with_references_shown(text: str) -> str:
    return text.translate(_BRACES)


def compose(file: Path, main_key: str = "steps") -> MappingNode:
    text = _read(file)
    if wide := _WIDE_SPACE.search(text):
        cause = "it is laid out with a no-break or wide space, as copied from a page. Use plain ones"
        raise _at(file, text.count("\n", 0, wide.start()) + 1, cause)
    try:
        root = YAML(typ="safe", pure=True).compose(with_references_hidden(text))
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "single document" in str(error.context):
            raise _at(file, line, "a second document starts here. Remove this `---`") from error
        advice = "Indent with spaces, not tabs, and quote text that holds a colon or starts with a symbol"
        raise _at(file, line, f"{error.problem}. {advice}") from error
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise _at(file, line, f"it holds the control character U+{error.character:04X}. Remove it") from error
    except RecursionError as error:
        raise UsageError(f"{file} nests over the limit of {_DEEPEST} levels. Check its brackets.") from error
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:  # the last, for a bad escape or version
        raise UsageError(f"{file} is not YAML that can be read: {error}.") from error
    if not isinstance(root, MappingNode):
        raise _at(file, 1, f"this file must be a mapping with `{main_key}:` in it. Put the list under that key")
    _check(file, text, root)
    return root


def error_at(file: Path, node: Node, cause: str) -> UsageError:
    return _at(file, node.start_mark.line + 1, cause)


def key_name(key: str) -> str:
    """Normalise a key, so that `Long_Press` reads as `long press`."""
    return " ".join(key.lower().replace("_", " ").replace("-", " ").split())


def _read(file: Path) -> str:
    """Read a flow's text. One with too many steps is refused here, as parsing it would take many seconds."""
    try:
        text = read_text(file, _LARGEST_MB)
    except UsageError:
        with contextlib.suppress(OSError, ValueError), file.open("rb") as large:
            _refuse_many_steps(file, large.read(4 * _LARGEST_MB * 10**6).decode(errors="replace"))
        raise
    _refuse_many_steps(file, text)
    return text


def _refuse_many_steps(file: Path, text: str) -> None:
    if len(_STEP.findall(text)) > MOST_STEPS:
        raise UsageError(
            f"{file} is over the limit of {MOST_STEPS:,} steps. Split it into several flows, or use `repeat`."
        )


def _check(file: Path, text: str, root: Node) -> None:
    """Refuse a document that is too large with its aliases expanded, or in which YAML would drop some text."""
    pending, values = [(root, 0)], 0
    while pending:
        node, depth = pending.pop()
        values += 1 + len(node.value) // _CHARACTERS_A_VALUE
        if values > _MOST_VALUES or depth > _DEEPEST:
            limit = f"{_MOST_VALUES:,} values or {_DEEPEST} levels"
            raise error_at(
                file, node, f"the file expands to over the limit of {limit}. Split it, and use sub-flows for aliases"
            )
        if isinstance(node, ScalarNode):
            if cause := _misread(node, text):
                raise error_at(file, node, cause)
            node.value = with_pairs_joined(with_references_shown(node.value))
        elif isinstance(node, MappingNode):
            if not all(isinstance(key, ScalarNode) for key, _ in node.value):
                raise error_at(file, node, f"YAML reads these brackets as a key. {_QUOTE}")
            for key, value in node.value:
                if isinstance(value, ScalarNode) and not value.style and _loses_its_end(key, value, text):
                    advice = f"{_QUOTE}, or a space after the `#` of a comment"
                    raise error_at(file, key, f"YAML drops what follows ` #` as a comment. {advice}")
            pending += [(child, depth + 1) for pair in node.value for child in pair]
        else:
            pending += [(child, depth + 1) for child in node.value]


def _loses_its_end(key: ScalarNode, value: ScalarNode, text: str) -> bool:
    """Whether YAML cuts a value off as a comment. `expect: Order #123` would then pass on any order."""
    end = value.end_mark.index if value.value else key.end_mark.index + len(":")
    comment = re.match(r" #([^\s#])", text[end : end + 3])
    return bool(comment and (comment[1].isdecimal() or key_name(key.value) in _EXACT))


def _misread(scalar: ScalarNode, text: str) -> str | None:
    """Return the problem if YAML would silently drop part of this scalar, or if it holds a NUL."""
    start, end = scalar.start_mark.index, scalar.end_mark.index
    if text.startswith("!", start, end) and not text.startswith("!!str ", start):
        return f"YAML drops a word that starts with `!`. {_QUOTE}"
    if text.startswith("&", start, end) and not scalar.value:
        return f"YAML drops a word that starts with `&`. {_QUOTE}"
    return "it holds a NUL. Remove it" if "\0" in scalar.value else None


def _at(file: Path, line: int, cause: str) -> UsageError:
    return UsageError(f"{file}, line {line}: {cause}.")
