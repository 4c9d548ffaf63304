import json

from typer.testing import CliRunner

from agent.cli.app import app


def test_calibrate_tries_the_pixel_tiers_on_screenshots_without_a_tree(art, tmp_path):
    (tmp_path / "town.jpg").write_bytes(art.phone.shot(art.town).image)
    result = CliRunner().invoke(app, ["calibrate", str(tmp_path), "--out", str(tmp_path), "--targets", "2", "--json"])
    tiers = json.loads(result.stdout)["profiles"]["balanced"]["tiers"]
    assert {name: (tier["right"], tier["wrong"] + tier["false"]) for name, tier in tiers.items()} == {
        **{f"pixels: {name}": (2, 0) for name in ("rescaled", "letterboxed", "taller screen", "recoloured", "moved")},
        **{f"pixels: {name}": (0, 0) for name in ("removed", "relabelled", "dimmed")},
    }
