import struct
import zipfile

import pytest

from agent import DeviceError, UsageError
from devices.virtual.faults import Fault

NONE = 0xFFFFFFFF


def chunk(kind, header, body=b""):
    return struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body


def manifest(package, version):
    """<manifest android:versionCode=… package=…/> in Android's binary XML."""
    strings = ["versionCode", "android", "http://schemas.android.com/apk/res/android", "package", "manifest", package]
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
    tags = [
        chunk(0x100, line, struct.pack("<II", 1, 2)),
        chunk(0x102, line, struct.pack("<II6H", NONE, 4, 20, 20, 2, 0, 0, 0) + attributes),
        chunk(0x103, line, struct.pack("<II", NONE, 4)),
        chunk(0x101, line, struct.pack("<II", 1, 2)),
    ]
    return chunk(3, b"", pool + b"".join(tags))


@pytest.fixture
def apk(tmp_path):
    def make(name, version):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("AndroidManifest.xml", manifest("com.example.shop", version))
        return tmp_path / name

    return make


def test_a_new_build_keeps_the_data_and_leaves_no_file(agent, virtual, shop, apk):
    shop.cart.append("Honey")
    agent.install(apk("新 build.apk", 2))
    assert (shop.build, shop.cart, list(virtual.files)) == (2, ["Honey"], ["/data/local/tmp/u2.jar"])


def test_splits_go_in_together(agent, virtual, shop, apk, tmp_path):
    with zipfile.ZipFile(tmp_path / "shop.apks", "w") as bundle:
        for name in ("base.apk", "config.en.apk"):
            bundle.write(apk(name, 2), f"splits/{name}")
    agent.install(tmp_path / "shop.apks")
    assert (shop.build, len(virtual.install_session)) == (2, 2)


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
