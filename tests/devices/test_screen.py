import io

import pytest
from PIL import ExifTags, Image, ImageOps

from devices.errors import UsageError
from devices.geometry import Box, Size
from devices.screen import Screen


def encoded(form, mode="RGB", size=(200, 400), **options):
    Image.new("1", size, "white").convert(mode).save(content := io.BytesIO(), form, **options)
    return content.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(image, xml=None):
        files = tmp_path / "屏幕 1.png", tmp_path / "屏幕 1.xml"
        for file, content in zip(files, (image, xml), strict=True):
            file.write_bytes(content or b"")
        return Screen.load_paired(files[0], files[1] if xml else None)

    return load


@pytest.mark.parametrize(
    ("form", "mode"), [("PNG", "RGBA"), ("PNG", "P"), ("JPEG", "L"), ("JPEG", "CMYK"), ("WEBP", "RGB"), ("BMP", "RGB")]
)
def test_a_picture_is_read_whatever_its_name_says(load, form, mode):
    pixels = load(encoded(form, mode)).pixels
    assert pixels.shape == (400, 200, 3) and pixels.min() > 250


def test_a_picture_that_a_viewer_turned_is_read_as_shown(load):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert load(encoded("JPEG", exif=exif)).size == Size(400, 200)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "not a picture"),
        (lambda: encoded("JPEG")[:-400], "Give a whole"),
        (lambda: encoded("PNG")[:-40], "Give a whole"),
        (lambda: encoded("EPS"), "PNG, JPEG, WebP or BMP"),
        (lambda: encoded("PNG").replace(b"\n", b"\r\n"), "not a picture"),
        (lambda: encoded("PNG").decode("cp437").encode("utf-16"), "not a picture"),
        (lambda: b"version https://git-lfs.github.com/spec/v1\noid sha256:0", "not a picture"),
        (lambda: encoded("PNG", "1", (7100, 7100)), "limit of 50 megapixels"),
        (lambda: bytes(50_000_001), "limit of 50 MB"),
    ],
)
def test_a_spoilt_picture_is_refused_with_its_name_and_the_cause(load, make, cause):
    with pytest.raises(UsageError, match=f"屏幕 1.png .*{cause}"):
        load(make())


def test_a_shrunken_screenshot_is_not_paired_with_its_tree(load):
    tree = b'<hierarchy><node bounds="[0,0][400,800]"/></hierarchy>'
    assert load(encoded("PNG", size=(400, 800)), tree).nodes
    with pytest.raises(UsageError, match=r"is 200x400, but .* 400x800"):
        load(encoded("PNG"), tree)


def test_the_limit_of_a_hierarchys_size(load):
    with pytest.raises(UsageError, match=r"1\.xml is over the limit of 20 MB"):
        load(encoded("PNG"), b" " * 20_000_001)


def test_the_cells_inside_a_box_show_nothing_of_what_is_around_it():
    picture = Image.new("RGB", (1000, 1000), "white")
    picture.paste("black", (101, 203, 150, 260))
    picture.save(content := io.BytesIO(), "PNG")
    screen = Screen(content.getvalue())
    assert screen.thumbnail_inside(Box(101, 203, 150, 260)).max() == 0
    assert screen.thumbnail_inside(Box(-50, 203, 150, 260)).max() == 255
    assert screen.thumbnail_inside(Box(101, 203, 108, 260)) is None


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_jpeg_decodes_as_pillow_decodes_it(mode):
    reds = ImageOps.colorize(Image.linear_gradient("L"), "black", "red")
    reds.convert(mode).save(saved := io.BytesIO(), "JPEG")
    pixels = Screen(saved.getvalue()).pixels
    assert abs(pixels.astype(int) - Image.open(saved).convert("RGB")).max() <= 1
    assert not pixels.flags.writeable
    with pytest.raises(UsageError, match="damaged"):
        _ = Screen(saved.getvalue()[:-200]).pixels
