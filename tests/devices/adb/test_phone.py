import subprocess
import sys

import pytest

from devices.actions import Click, Input, LongPress, Open, Swipe
from devices.adb.link import Link
from devices.adb.phone import connect
from devices.adb.server import Address, choose_phone
from devices.errors import DeviceError, TaskFailed, UsageError
from devices.geometry import Pixel, Point, Size
from devices.scrolling import scrolls
from devices.settle import settle
from devices.virtual.demo import demo_phone
from devices.virtual.faults import Fault
from devices.virtual.server import serve

MIDDLE = Click(Point(500, 500))


@pytest.fixture
def phone(address):
    with connect(address, None) as phone:
        yield phone


@pytest.fixture
def field(virtual, shop):
    virtual.launch(shop.package)
    shop.focus, shop.keyboard_up, shop.query.value = shop.query, True, "old"
    return shop.query


@pytest.mark.parametrize("rotation", range(4))
@pytest.mark.parametrize("faults", [(), (Fault.SCREENSHOT_REFUSED, Fault.OVERRIDE_SIZE)])
def test_points_land_where_shown_in_any_rotation(phone, virtual, rotation, faults):
    virtual.panel, virtual.settings["system user_rotation"] = Size(1000, 2000), str(rotation)
    virtual.faults.update(faults)
    phone.act(Click(Point(0, 750)), phone.observe())
    assert virtual.received == [("tap", Pixel(0, 750 if rotation % 2 else 1500))]


def test_gestures_keep_their_kind_and_path(phone, virtual):
    virtual.panel = Size(1000, 1000)
    screen = phone.observe()
    phone.act(LongPress(Point(500, 900)), screen)
    phone.act(Swipe(Point(200, 200), Point(800, 800), via=(Point(200, 800),)), screen)
    assert virtual.received == [("hold", (500, 900)), ("swipe", ((200, 200), (200, 800), (800, 800)))]


@pytest.mark.parametrize("fault", [Fault.LOST_REPLY, Fault.DEAD_OBJECT])
def test_an_action_is_never_sent_twice(phone, virtual, fault):
    virtual.faults.add(fault)
    with pytest.raises(DeviceError, match="not sent again"):
        phone.act(MIDDLE, phone.observe())
    assert len(virtual.received) == 1


def test_a_dead_server_is_restarted_for_reads(phone, virtual):
    virtual.faults.add(Fault.SERVER_DIES)
    for _ in range(5):
        phone.act(MIDDLE, phone.observe())
    assert len(virtual.received) == 5


@pytest.mark.parametrize(
    ("fault", "gap"),
    [
        (Fault.SCREENSHOT_REFUSED, "screenshot refused"),
        (Fault.SCREENSHOT_BLACK, "screenshot refused"),
        (Fault.EMPTY_DUMP, "empty dump"),
        (Fault.NULL_DUMP, "empty dump"),
        (Fault.BARE_ROOT, "empty dump"),
    ],
)
def test_a_missing_half_is_reported_and_the_other_kept(phone, virtual, fault, gap):
    virtual.faults.add(fault)
    screen = phone.observe()
    assert screen.gaps == [gap]
    assert screen.size == virtual.display


def test_seeing_nothing_is_an_error(phone, virtual):
    virtual.faults |= {Fault.SCREENSHOT_REFUSED, Fault.EMPTY_DUMP}
    with pytest.raises(DeviceError, match="neither"):
        phone.observe()


def test_a_hung_phone_meets_the_deadline(address, virtual):
    with pytest.raises(DeviceError, match="hung"), connect(address, None, timeout=1.5) as phone:
        virtual.faults.add(Fault.HANG)
        phone.observe()


def test_an_action_that_timed_out_is_not_sent_when_the_phone_recovers(address, virtual):
    link = Link(address, virtual.serial, timeout=0.1)
    virtual.faults.add(Fault.HANG)
    with pytest.raises(DeviceError, match=r"hung.*not sent again"):
        link.send("click", 100, 100)
    virtual.faults.clear()
    with connect(address, None) as phone:
        phone.observe()
    assert (virtual.received, link.calls) == ([], 1)


def test_an_endless_animation_does_not_hang_settling(phone, virtual):
    virtual.faults.add(Fault.ANIMATION)
    look = settle(phone.observe, timeout=0.4)
    assert not look.settled
    assert not look.differs(phone.observe())


def test_settling_outwaits_a_stale_dump(phone, virtual):
    virtual.faults.add(Fault.STALE_DUMP)
    before = settle(phone.observe, 2)
    phone.act(Click(next(n for n in before.screen.nodes if n.text == "Shop").box.center), before.screen)
    assert settle(phone.observe, 2, before, 3).screen.package == "com.example.shop"


@pytest.mark.parametrize("faults", [(), (Fault.CLIPBOARD_DENIED,), (Fault.PASTE_IGNORED,)])
def test_typing_replaces_the_text_once_with_no_keyboard_installed(phone, virtual, field, faults):
    virtual.faults.update(faults)
    phone.act(Input("绿茶 😀; reboot"), phone.observe())
    assert field.value == "绿茶 😀; reboot"
    assert len(virtual.keyboards) == 1
    assert not any("reboot" in command for command in virtual.commands)


def test_what_xml_forbids_is_dumped_as_dots_and_still_read_back(phone, field):
    phone.act(Input("a\x01b\uffffc"), phone.observe())
    assert (field.value, phone.observe().hierarchy.focused_field.text) == ("a\x01b\uffffc", "a.b.c")


def test_a_secret_stays_off_the_clipboard(phone, virtual, field):
    phone.act(Input("hunter2"), phone.observe(), secret=True)
    assert (field.value, virtual.clipboard) == ("hunter2", "")


@pytest.mark.parametrize("fault", [Fault.SET_TEXT_IGNORED, Fault.EMPTY_DUMP])
def test_a_secret_that_has_to_be_pasted_is_left_in_neither_the_clipboard_nor_the_log(phone, virtual, field, fault):
    virtual.faults.add(fault)
    phone.act(Input("hunter2"), phone.observe(), secret=True)
    phone.observe()
    assert (field.value, virtual.clipboard, virtual.calls["pasteClipboard"]) == ("hunter2", "", 1)
    assert not [line for line in virtual.logcat if "hunter2" in line and " D " in line]
    phone.put_back()
    assert not any(virtual.logcat.levels.values())


def test_text_that_does_not_arrive_fails(phone, virtual, field):
    virtual.faults |= {Fault.CLIPBOARD_DENIED, Fault.SET_TEXT_IGNORED}
    with pytest.raises(TaskFailed, match=r"reads 'old'.*adb_keyboard"):
        phone.act(Input("tea"), phone.observe())
    assert len(virtual.keyboards) == 1


def test_the_adb_keyboard_is_used_when_allowed_and_then_put_away(address, virtual, field):
    virtual.faults |= {Fault.CLIPBOARD_DENIED, Fault.SET_TEXT_IGNORED}
    with connect(address, None, may_install_keyboard=True) as phone:
        phone.act(Input("绿茶"), phone.observe())
        assert field.value == "绿茶"
        assert virtual.settings["secure default_input_method"] == virtual.keyboards[0]


def test_scrolls_stay_above_the_keyboard(phone, field):
    screen = phone.observe()
    ends = [point.y for swipe in scrolls(screen) for point in swipe.path]
    assert ends
    assert max(ends) < screen.hierarchy.keyboard.box.y1


@pytest.mark.parametrize("faults", [(), (Fault.TERSE_SHELL,)])
def test_opening_apps(phone, virtual, faults):
    virtual.faults.update(faults)
    phone.act(Open("com.example.shop"), phone.observe())
    assert virtual.front.label == "Shop"
    assert virtual.settings["system accelerometer_rotation"] == "0"
    with pytest.raises(TaskFailed, match="not installed"):
        phone.act(Open("org.missing"), phone.observe())


def test_a_secure_folder_does_not_hide_the_apps(phone, virtual):
    virtual.faults.add(Fault.SECURE_FOLDER)
    assert "com.example.shop" in phone.apps.installed()


@pytest.mark.parametrize("faults", [(), (Fault.TERSE_SHELL,)])
def test_a_phone_is_woken_kept_awake_and_left_as_it_was(address, virtual, faults):
    virtual.faults |= {Fault.ASLEEP, Fault.SWIPE_LOCK, *faults}
    before = dict(virtual.settings)
    with connect(address, None):
        assert virtual.faults == set(faults)
        assert virtual.settings["global stay_on_while_plugged_in"] == "7"
    assert virtual.settings == before


def test_one_process_holds_a_phone_and_a_killed_one_is_cleared_up_after(address, virtual):
    before = dict(virtual.settings)
    script = (
        "from devices.adb.phone import connect, Address\n"
        f"with connect(Address.parse('localhost:{address.port}'), None): print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with pytest.raises(DeviceError, match="in use"), connect(address, None):
            pass
        other.kill()
    assert virtual.settings != before
    with connect(address, None):
        pass
    assert virtual.settings == before


def test_several_phones_need_a_choice():
    with serve(demo_phone(serial="a"), demo_phone(serial="b")) as address:
        assert choose_phone(address, "b") == "b"
        with pytest.raises(UsageError, match=r"\(a, b\).*--device"):
            choose_phone(address, None)
        with pytest.raises(DeviceError, match="one of: a, b"):
            choose_phone(address, "c")


def test_the_address_comes_from_the_flag_then_the_environment(monkeypatch):
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", "6001")
    assert Address.parse(None).port == 6001
    assert Address.parse("localhost:6002") == Address("127.0.0.1", 6002)
    with pytest.raises(UsageError, match="HOST:PORT"):
        Address.parse("nonsense")
