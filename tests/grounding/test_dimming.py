import io

from PIL import Image, ImageDraw

from devices.geometry import Box
from devices.screen import Screen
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
