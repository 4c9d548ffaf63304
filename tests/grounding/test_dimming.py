import io

import pytest
from PIL import Image, ImageDraw

from devices.geometry import Box
from devices.screen import Screen
from grounding.healing.appearance import has_darkened
from grounding.perception.pixel_probe import PixelProbe


def test_white_text_in_a_dark_drawer_under_a_light_toolbar_is_not_dimmed():
    picture = Image.new("RGB", (360, 640), "#646464")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 20, 360, 70), "#f5f5f5")
    pen.rectangle((0, 71, 180, 640), "#111111")
    pen.text((20, 110), "Notes", "white", font_size=15)
    picture.save(encoded := io.BytesIO(), "PNG")
    probe = PixelProbe(Screen(encoded.getvalue()))
    assert not probe.is_dimmed(Box(0, 150, 500, 230))
    assert probe.is_dimmed(Box(600, 150, 900, 230))


@pytest.mark.parametrize(("paper", "ink", "is_darker"), [(255, 0, False), (20, 255, False), (150, 0, True)])
def test_a_target_darkens_under_a_scrim_even_beside_a_lit_panel_but_not_in_a_dark_theme(paper, ink, is_darker):
    def screen(paper, ink):
        picture = Image.new("RGB", (1000, 2000), "white")
        picture.paste((paper,) * 3, (0, 0, 1000, 1004))
        picture.paste((ink,) * 3, (200, 950, 300, 953))
        picture.save(encoded := io.BytesIO(), "PNG")
        return Screen(encoded.getvalue())

    target = Box(100, 450, 400, 502)
    assert has_darkened(screen(255, 0), target, screen(paper, ink), target) == is_darker
