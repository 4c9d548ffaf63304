"""Parse the simple JavaScript of `${…}` and `evalScript`. None of it is ever run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tasks.maestro import values
from tasks.maestro.source import Unsupported
from tasks.maestro.values import Type, Value

COPIED = "copied_text"
OUTPUT = "output"
_STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_TOKEN = re.compile(rf"{_STRING}|\d+(?:\.\d+)?|[^\W\d]\w*|[=!]==?|[<>+-]=|\+\+|--|&&|\|\||\?\?|=>|\S")
_LEVELS = (("||", "??"), ("&&",), ("==", "===", "!=", "!=="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
_ASSIGNING = ("=", "+=", "-=", "++", "--")
_KEYWORDS = ("new", "function", "if", "for", "while", "throw", "return", "try", "this", "await")
_BUILT_IN = ("maestro", "http", "faker", "json", "JSON", "Math", "Date", "Object", "Array", "console", "process")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass
class Names:
    """What is known of the names in one file's scripts."""

    file_name: str
    types: dict[str, Type]  # of what scripts have assigned, in the whole suite
    tested: set[str] = field(default_factory=set)  # asked about in a way that allows for their having no value
    results: set[str] = field(default_factory=set)  # read from `output`, or from the copied text


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Split a text into its plain parts and its scripts. Yields each with whether it is a script."""
    done = 0
    for opening in re.finditer(r"(\\?)\$\{", text):
        if opening.start() < done or (end := _closing_brace(text, opening.end())) is None:
            continue
        yield text[done : opening.start()], False
        yield (text[opening.start() + 1 : end + 1], False) if opening[1] else (text[opening.end() : end], True)
        done = end + 1
    yield text[done:], False


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for token in re.compile(f"{_STRING}|[{{}}]").finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return token.start()
    return None


class Script:
    def __init__(self, source: str, names: Names) -> None:
        self._tokens, self._place, self._names = _TOKEN.findall(source), 0, names

    def value(self) -> Value:
        value = self._expression() if self._tokens else values.text_value("")
        self._accept(";")
        self._expect("")
        return value

    def statements(self) -> Iterator[tuple[str | None, Value]]:
        """Yield each name that is assigned to, with its value. What goes to the console has no name."""
        while self._next:
            self._accept("var", "let", "const")
            start, path = self._place, self._path() if self._next.isidentifier() else []
            if path == ["console"]:
                self._place += 2
                self._expect("(")
                yield from ((None, value) for value in self._list(")"))
            elif path and (operator := self._accept(*_ASSIGNING)):
                yield from self._assignment(path, operator)
            else:
                self._place = start
                self._expression()
            if self._next:
                self._expect(";")

    def _assignment(self, path: list[str], operator: str) -> Iterator[tuple[str, Value]]:
        if (path[0] == OUTPUT) != (len(path) > 1):
            raise Unsupported(f"{'.'.join(path)} cannot be assigned to")
        value = Value("1", "number", "1", True) if operator in ("++", "--") else self._expression()
        if operator != "=":
            value = values.operation(self._variable(path), operator[0], value)
        pending = [("_".join(path), value)]
        while pending:
            name, value = pending.pop(0)
            if value.parts is None:
                self._names.types[name] = "unknown" if value.type == "nothing" else value.type
                yield name, value
            elif path[0] != OUTPUT:
                raise Unsupported("an object can only be assigned to `output`")
            pending += [(f"{name}_{key}", part) for key, part in (value.parts or {}).items()]

    def _expression(self) -> Value:
        value = self._binary(0)
        if not self._accept("?"):
            return value
        then = self._expression()
        self._expect(":")
        return values.choice(values.truth(self._tested(value)), then, self._expression())

    def _binary(self, level: int) -> Value:
        if level == len(_LEVELS):
            return self._unary()
        left = self._binary(level + 1)
        while operator := self._accept(*_LEVELS[level]):
            right = self._binary(level + 1)
            if operator in ("&&", *_LEVELS[2]):
                self._tested(right)
            left = values.operation(self._tested(left) if level <= 2 else left, operator, right)
        return left

    def _unary(self) -> Value:
        match self._accept("!", "-", "+", "typeof"):
            case "!":
                return values.negation(self._tested(self._unary()))
            case "-" | "+" as sign:
                return values.compound(sign + self._unary().operand, "number")
            case "typeof":
                return self._type_of(self._tested(self._unary()))
        value = self._primary()
        while opening := self._accept(".", "["):
            if opening == "[":
                (index,) = self._list("]", most=1)
                value = Value(f"{value.operand}[{index.source}]", "unknown")
            elif (name := self._take()) == "length":
                value = values.compound(f"{value.operand} | length", "number")
            else:
                self._expect("(")
                value = values.method(value, name, self._list(")"))
        return value

    def _type_of(self, value: Value) -> Value:
        """Parse a `typeof` test. Only a comparison with 'undefined' is understood."""
        operator = self._accept(*_LEVELS[2])
        if not operator or self._take().strip("'\"") != "undefined":
            raise Unsupported("typeof can only be compared with 'undefined'")
        return values.compound(f"{value.operand} {operator[:2]} ''", "boolean")

    def _primary(self) -> Value:
        if self._next.isidentifier() and self._next not in ("true", "false", "null", "undefined", *_KEYWORDS):
            path = self._path()
            if self._next == "(" or (path == ["Math"] and self._accept(".")):
                name = ".".join([*path, self._take()] if self._next != "(" else path)
                self._expect("(")
                return values.function(name, self._list(")"))
            return self._variable(path)
        match token := self._take():
            case "true" | "false":
                return values.boolean(token == "true")
            case "null" | "undefined":
                return Value("''", "nothing", token, True)
            case "(":
                return self._list(")", most=1)[0]
            case "[":
                return Value(f"[{', '.join(item.operand for item in self._list(']'))}]", "list")
            case "{":
                return self._object()
        if token[:1].isdecimal():
            return Value(token, "number", token, True)
        if re.fullmatch(_STRING, token):
            return values.text_value(re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescaped, token[1:-1]))
        raise _beyond(token)

    def _object(self) -> Value:
        parts = {}
        while not self._accept("}"):
            key = self._take().strip("'\"")
            self._expect(":")
            parts[re.sub(r"\W", "_", key)] = self._expression()
            self._accept(",")
        return Value("", "unknown", parts=parts)

    def _path(self) -> list[str]:
        """Read a name with its properties, up to a method or `length`."""
        path = [self._take()]
        while True:
            opening, key, after = [*self._tokens[self._place : self._place + 3], "", "", ""][:3]
            if opening == "." and key.isidentifier() and key != "length" and after != "(":
                self._place += 2
            elif opening == "[" and re.fullmatch(_STRING, key) and after == "]":
                self._place += 3
            else:
                return path
            path.append(re.sub(r"\W", "_", key.strip("'\"")))

    def _variable(self, path: list[str]) -> Value:
        name, types = "_".join(path), self._names.types
        constants = {"maestro_platform": "android", "MAESTRO_FILENAME": self._names.file_name}
        if name in constants:
            return values.text_value(constants[name])
        if name == "maestro_copiedText":
            name, types[COPIED] = COPIED, "text"
        elif (path[0] == OUTPUT) != (len(path) > 1) or path[0] in _BUILT_IN:
            raise Unsupported(f"the JavaScript object {'.'.join(path)} has no counterpart")
        if len(path) > 1:
            self._names.results.add(name)
        return Value(name, types.get(name, "unknown" if len(path) > 1 else "text"), f"${{{name}}}", name=name)

    def _tested(self, value: Value) -> Value:
        self._names.tested.update(filter(None, [value.name]))
        return value

    def _list(self, closing: str, most: int | None = None) -> list[Value]:
        items = []
        while not self._accept(closing):
            items.append(self._expression())
            if self._next != closing:
                self._expect(",")
        if most and len(items) != most:
            raise _beyond(closing)
        return items

    @property
    def _next(self) -> str:
        return self._tokens[self._place] if self._place < len(self._tokens) else ""

    def _take(self) -> str:
        token, self._place = self._next, self._place + 1
        return token

    def _accept(self, *tokens: str) -> str | None:
        return self._take() if self._next in tokens else None

    def _expect(self, token: str) -> None:
        if (found := self._take()) != token:
            raise _beyond(found)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _ESCAPES.get(escape[1], escape[1])


def _beyond(token: str) -> Unsupported:
    return Unsupported(f"this JavaScript is beyond a flow's expressions, at {f'`{token}`' if token else 'its end'}")
