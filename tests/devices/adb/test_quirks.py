import pytest

from devices.actions import Click, Open, Swipe
from devices.adb.injection import InputRefused
from devices.adb.phone import connect
from devices.adb.server import choose_phone, list_phones
from devices.errors import DeviceError
from devices.geometry import Point
from devices.virtual.demo import demo_phone
from devices.virtual.faults import Fault
from devices.virtual.server import serve


@pytest.mark.parametrize(
    "faults", [{Fault.TWO_LAUNCHERS}, {Fault.TWO_LAUNCHERS, Fault.NO_KEYS}, {Fault.NO_KEYS, Fault.TERSE_SHELL}]
)
def test_the_apps_own_screen_opens(address, virtual, shop, faults):
    virtual.faults |= faults
    with connect(address, None) as phone:
        for _ in range(8):  # monkey would pick at random
            virtual.home()
            phone.act(Open(shop.package), phone.observe())
            assert virtual.front is shop


def test_a_touch_outwaits_a_frozen_app(address, virtual, shop):
    virtual.launch(shop.package)
    virtual.faults.add(Fault.ANR)
    virtual.frozen_seconds = 3.3  # longer than any other call may take
    with connect(address, None, timeout=3) as phone:
        log = phone.start_log()
        with pytest.raises(InputRefused):
            phone.act(Click(Point(500, 500)), phone.observe())
        assert "ANR" in log.crash([shop.package])


def test_flicks_stay_flicks_and_drags_drags_where_steps_are_slow(address, virtual):
    virtual.faults.add(Fault.SLOW_SWIPES)
    lasted = []
    with connect(address, None) as phone:
        for ms in (100, 400, 400, 100):
            phone.act(Swipe(Point(500, 700), Point(500, 300), ms), phone.observe())
            lasted.append(virtual.last_touch_ms)
    first_flick, first_drag, drag, flick = lasted
    assert max(first_flick, flick) <= 100 < drag <= 400 <= first_drag


def test_a_phone_under_two_names_is_one_phone(address, virtual):
    virtual.faults.add(Fault.LISTED_TWICE)
    assert [(phone.serial, phone.problem) for phone in list_phones(address)] == [(n, None) for n in virtual.names]
    assert choose_phone(address, None) in virtual.names
    wired, wireless = virtual.names
    with connect(address, wireless), pytest.raises(DeviceError, match="in use"), connect(address, wired):
        pass


@pytest.mark.parametrize("tells_boot_id", [True, False])
def test_emulators_that_share_a_serial_number_are_two_phones(tells_boot_id):
    phones = [demo_phone(serial=serial) for serial in "ab"]
    for phone in [] if tells_boot_id else phones:
        phone.boot_id = "cat: Permission denied"
    with serve(*phones) as address, connect(address, "a") as first, connect(address, "b") as second:
        assert (first.serial, second.serial) == ("a", "b")


def test_containers_that_share_a_boot_id_are_two_phones():
    phones = [demo_phone(serial=serial) for serial in "ab"]
    for phone in phones:
        phone.boot_id, phone.settings["secure android_id"] = phones[0].boot_id, phone.serial * 16
    with serve(*phones) as address, connect(address, "a") as first, connect(address, "b") as second:
        assert (first.serial, second.serial) == ("a", "b")


def test_without_a_boot_id_a_real_serial_number_tells(address, virtual):
    virtual.faults.add(Fault.LISTED_TWICE)
    virtual.boot_id = "cat: Permission denied"
    virtual.serial = virtual.properties["ro.serialno"] = f"R58M{address.port}"
    wired, wireless = virtual.names
    with connect(address, wired), pytest.raises(DeviceError, match="in use"), connect(address, wireless):
        pass
