from __future__ import annotations

import contextlib
import functools

from PIL import ImageFont

_CJK_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "PingFang.ttc", "Hiragino Sans GB.ttc", "msyh.ttc")


@functools.cache
def font(pixels: int, latin: bool = True) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, so that pictures are the same everywhere; other scripts need one from the system."""
    for name in () if latin else _CJK_FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name, pixels)
    return ImageFont.load_default(pixels)
