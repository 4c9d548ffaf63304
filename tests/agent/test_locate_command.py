import json

import pytest
from PIL import Image, ImageDraw
from typer.testing import CliRunner

from agent.cli.app import app

SCREEN = """<hierarchy><node class="android.widget.FrameLayout" package="a.b" enabled="true" bounds="[0,0][400,800]">
<node class="android.widget.Button" package="a.b" text="Pay" clickable="true" enabled="{}" bounds="[50,300][350,380]"/>
</node></hierarchy>"""


@pytest.mark.parametrize(("enabled", "code", "kind"), [("true", 0, None), ("false", 1, "disabled")])
def test_a_disabled_control_is_refused_with_that_reason(tmp_path, enabled, code, kind):
    draw = ImageDraw.Draw(picture := Image.new("RGB", (400, 800), "white"))
    draw.rectangle((50, 300, 350, 380), "navy")
    draw.text((200, 340), "Pay", "white", anchor="mm", font_size=32)
    picture.save(tmp_path / "a.png")
    (tmp_path / "a.xml").write_text(SCREEN.format(enabled))
    arguments = ["locate", str(tmp_path / "a.png"), "Pay", "--hierarchy", str(tmp_path / "a.xml")]
    said, as_json = (CliRunner().invoke(app, [*arguments, *flags]) for flags in ([], ["--json"]))
    assert (said.exit_code, as_json.exit_code, '"Pay" is disabled' in said.stdout) == (code, code, bool(kind))
    assert (json.loads(as_json.stdout)["obstacle"] or {}).get("kind") == kind
