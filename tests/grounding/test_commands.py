import json
from functools import partial

import pytest
from PIL import Image

from devices.geometry import Point
from tests.command import run_command


@pytest.fixture
def cli(tmp_path):
    return partial(run_command, cwd=tmp_path)


def test_locate_answers_draws_and_exits_by_the_outcome(cli, page, tmp_path):
    button = page.button("Sign in", 170, 500)
    (tmp_path / "a.png").write_bytes(page.screen().image)
    (tmp_path / "a.xml").write_bytes(page.screen().xml)

    found = cli("locate", "a.png", "Sign in", "--hierarchy", "a.xml", "--out", "drawn.png", "--json")
    assert (found.returncode, button.contains(Point(*json.loads(found.stdout)["point"]))) == (0, True)
    red, green, _ = Image.open(tmp_path / "drawn.png").getpixel((270, 530))
    assert green > 100 > red

    refused = cli("locate", "a.png", "Sign out")
    assert (refused.returncode, refused.stdout.splitlines()[0]) == (1, "Refused: not here.")
    assert "Sign in" in refused.stdout
    assert cli("locate", "a.xml", "Sign in").returncode == 2
    assert cli("locate", "a.png", "Sign in", "--hierarchy", "a.xml", "--out", "no/folder.png").returncode == 2


def test_models_shows_what_is_missing_and_fails_by_name_offline(cli):
    status = cli("models", "--dir", "empty", "--status", "--json")
    assert (status.returncode, {model["state"] for model in json.loads(status.stdout)}) == (0, {"missing"})
    offline = cli("models", "--dir", "empty", HF_HUB_OFFLINE="1")
    assert (offline.returncode, "model_quantized.onnx" in offline.stderr) == (3, True)
