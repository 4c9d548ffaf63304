import struct

import pytest

from devices.errors import ModelError, UsageError
from grounding.ranking.grounder import Grounder

FLOAT, INT64 = 1, 7


def message(*fields):
    """Protobuf from (number, value) pairs: all that it takes to write a small ONNX file."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    def encoded(number, value):
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        data = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(data)) + data

    return b"".join(encoded(*field) for field in fields)


def port(name, element, shape):
    dimensions = message(*((1, message((1 if isinstance(size, int) else 2, size))) for size in shape))
    return message((1, name), (2, message((1, message((1, element), (2, dimensions))))))


def constant(name, shape, values):
    return message(*((1, size) for size in shape), (2, FLOAT), (8, name), (9, struct.pack(f"<{len(values)}f", *values)))


def operation(kind, inputs, output):
    return message(*((1, name) for name in inputs), (2, output), (4, kind))


def grounder_file(folder, box=(0.1, 0.2, 0.5, 0.3), image="image"):
    """Scores one box by the description's first byte, "y" being sure, times the brightness of the screen."""
    by_byte = [float(byte == ord("y")) for byte in range(256)]
    graph = message(
        (1, operation("Gather", ["by_byte", "input_ids"], "worded")),
        (1, operation("ReduceMean", [image], "brightness")),
        (1, operation("Mul", ["worded", "brightness"], "scores")),
        (1, operation("Identity", ["box"], "boxes")),
        (2, "tiny"),
        (5, constant("by_byte", [256], by_byte)),
        (5, constant("box", [1, 4], box)),
        (11, port(image, FLOAT, [1, 3, 64, "width"])),
        (11, port("input_ids", INT64, [1, 1])),
        (12, port("boxes", FLOAT, [1, 4])),
        (12, port("scores", FLOAT, [1, 1, 1, 1])),
    )
    path = folder / "grounder.onnx"
    path.write_bytes(message((1, 8), (7, graph), (8, message((2, 13)))))
    return path


def test_a_model_that_keeps_the_contract_answers_and_refuses(tmp_path, page):
    page.field(270)
    grounder = Grounder(plugin=grounder_file(tmp_path))
    match = grounder.locate(page.screen(), "yes").match
    assert (match.point.rounded(), match.method, match.node.editable) == ((300, 250), "plugin", True)
    assert grounder.locate(page.screen(), "no").refusal == "not here"
    page.pen.rectangle((0, 0, 540, 1000), "black")
    assert grounder.locate(page.screen(), "yes").refusal == "not here"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"image": "pixel_values"}, "pixel_values.*takes `image`"), ({"box": (9, 9, 99, 99)}, "0 to 1")],
)
def test_a_model_that_breaks_the_contract_is_told_it(tmp_path, page, fault, cause):
    with pytest.raises(ModelError, match=cause):
        Grounder(plugin=grounder_file(tmp_path, **fault)).locate(page.screen(), "yes")


def test_bad_files_are_named(tmp_path, page):
    with pytest.raises(UsageError, match="no grounder model"):
        Grounder(plugin=tmp_path / "none.onnx").locate(page.screen(), "yes")
    (tmp_path / "text.onnx").write_text("not a model")
    with pytest.raises(ModelError, match="Cannot load"):
        Grounder(plugin=tmp_path / "text.onnx").locate(page.screen(), "yes")
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match=r"tokenizer\.json"):
        Grounder(plugin=grounder_file(tmp_path)).locate(page.screen(), "yes")
