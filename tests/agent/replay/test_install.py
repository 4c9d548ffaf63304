import io
import struct
import zipfile

import pytest

from agent import DeviceError, UsageError
from devices.virtual.faults import Fault

NONE = 0xFFFFFFFF


def chunk(kind, header, body=b""):
    return struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body


def manifest(package, version, split=""):
    """<manifest android:versionCode=… package=… split=…/> in Android's binary XML."""
    strings = ["versionCode", "android", "http://schemas.android.com/apk/res/android", "package", "manifest", package]
    strings += ["split", split]
    encoded = [struct.pack("<H", len(text)) + text.encode("utf-16-le") + b"\0\0" for text in strings]
    offsets = b"".join(struct.pack("<I", sum(map(len, encoded[:n]))) for n in range(len(strings)))
    text = b"".join(encoded)
    pool = chunk(
        1, struct.pack("<5I", len(strings), 0, 0, 28 + len(offsets), 0), offsets + text + b"\0" * (len(text) % 4)
    )
    line = struct.pack("<II", 1, NONE)
    attributes = struct.pack("<IIIHBBI", 2, 0, NONE, 8, 0, 0x10, version) + struct.pack(
        "<IIIHBBI", NONE, 3, 5, 8, 0, 3, 5
    )
    attributes += struct.pack("<IIIHBBI", NONE, 6, 7, 8, 0, 3, 7)
    tags = [
        chunk(0x100, line, struct.pack("<II", 1, 2)),
        chunk(0x102, line, struct.pack("<II6H", NONE, 4, 20, 20, 3, 0, 0, 0) + attributes),
        chunk(0x103, line, struct.pack("<II", NONE, 4)),
        chunk(0x101, line, struct.pack("<II", 1, 2)),
    ]
    return chunk(3, b"", pool + b"".join(tags))


@pytest.fixture
def apk(tmp_path):
    def make(name, version, split=""):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("AndroidManifest.xml", manifest("com.example.shop", version, split))
            archive.comment = name.encode()
        return tmp_path / name

    return make


def test_a_new_build_keeps_the_data_and_leaves_no_file(agent, virtual, shop, apk):
    shop.cart.append("Honey")
    agent.install(apk("新 build.apk", 2))
    assert (shop.build, shop.cart, list(virtual.files)) == (2, ["Honey"], ["/data/local/tmp/u2.jar"])


def test_splits_go_in_together(agent, virtual, shop, apk, tmp_path):
    with zipfile.ZipFile(tmp_path / "shop.apks", "w") as bundle:
        for name in ("base.apk", "config.en.apk"):
            bundle.write(apk(name, 2, name.removesuffix(".apk").removeprefix("base")), f"splits/{name}")
    agent.install(tmp_path / "shop.apks")
    assert (shop.build, len(virtual.install_session)) == (2, 2)


@pytest.fixture
def apk_set(apk, tmp_path):
    """As `bundletool build-apks` makes it when it is told of no phone."""
    configs = ["master", "arm64_v8a", "armeabi_v7a", "x86_64"]
    names = [*configs, *(f"{name}_2" for name in configs), "hdpi", "xhdpi", "xxhdpi", "de", "fr"]
    with zipfile.ZipFile(tmp_path / "shop.apks", "w") as bundle:
        for name in names:
            split = "" if name.startswith("master") else f"config.{name.removesuffix('_2')}"
            bundle.write(apk(name, 2, split), f"splits/base-{name}.apk")
        bundle.write(apk("standalone", 2), "standalones/standalone-arm64_v8a_xhdpi.apk")
    return tmp_path / "shop.apks"


@pytest.mark.parametrize(
    ("abis", "dpi", "chosen"),
    [
        ("arm64-v8a,armeabi-v7a", "320", {"arm64_v8a", "xhdpi"}),
        ("x86_64,arm64-v8a", "420", {"x86_64", "xxhdpi"}),
        ("armeabi-v7a", "640", {"armeabi_v7a", "xxhdpi"}),
        ("", "", {"arm64_v8a", "armeabi_v7a", "x86_64", "xxhdpi"}),
    ],
)
def test_of_an_apk_sets_alternatives_the_phone_gets_its_own(agent, virtual, shop, apk_set, abis, dpi, chosen):
    virtual.properties |= {"ro.product.cpu.abilist": abis, "ro.sf.lcd_density": dpi}
    agent.install(apk_set)
    installed = {zipfile.ZipFile(io.BytesIO(apk)).comment.decode() for apk in virtual.install_session}
    assert (shop.build, installed) == (2, {"master", "de", "fr", *chosen})


def test_a_build_for_other_processors_is_refused_before_anything_is_removed(agent, virtual, shop, apk_set):
    virtual.properties["ro.product.cpu.abilist"] = "riscv64"
    with pytest.raises(UsageError, match="the phone runs riscv64"):
        agent.install(apk_set, reinstall=True)
    assert shop.package in virtual.apps


def test_nothing_is_uninstalled_unasked(agent, shop, apk):
    shop.build, shop.cart = 2, ["Honey"]
    with pytest.raises(UsageError, match="--reinstall"):
        agent.install(apk("old.apk", 1))
    assert (shop.build, shop.cart) == (2, ["Honey"])
    agent.install(apk("old.apk", 1), reinstall=True)
    assert (shop.build, shop.cart) == (1, [])


def test_a_build_that_did_not_take_is_noticed(agent, shop, apk, monkeypatch):
    monkeypatch.setattr(type(shop), "build", property(lambda app: 1, lambda app, build: None), raising=False)
    with pytest.raises(DeviceError, match="still has version code 1"):
        agent.install(apk("new.apk", 2))


def test_bad_files_are_named(agent, apk, tmp_path):
    with pytest.raises(UsageError, match="not the splits of one build"):
        agent.install(apk("a.apk", 1), apk("b.apk", 2))
    (tmp_path / "text.apk").write_text("no")
    with pytest.raises(UsageError, match=r"text\.apk.*PARSE_FAILED"):
        agent.install(tmp_path / "text.apk")


def test_a_refused_reset_is_the_phones_fault(agent, virtual, write):
    virtual.faults.add(Fault.CLEAR_REFUSED)
    with pytest.raises(DeviceError, match="would not reset"):
        agent.replay(write("app: com.example.shop\nstart: {reset: true}\nsteps: [back]"))
