"""What any phone must do. `pytest --device SERIAL` runs these on hardware, where they use only Settings."""

import contextlib

import pytest

from devices.actions import Back, Click, Home, Input, Open
from devices.adb.phone import connect
from devices.adb.server import Address
from devices.change import changed
from devices.scrolling import scrolls
from devices.settle import settle
from devices.virtual.demo import demo_phone
from devices.virtual.server import serve

SETTINGS = "com.android.settings"


@pytest.fixture(scope="module")
def phone(pytestconfig):
    serial = pytestconfig.getoption("--device")
    server = contextlib.nullcontext(Address.parse(None)) if serial else serve(demo_phone())
    with server as address, connect(address, serial) as phone:
        yield phone


def do(phone, action):
    before = settle(phone.observe, 5)
    phone.act(action, before.screen)
    return settle(phone.observe, 5, before, 2).screen


@pytest.fixture
def settings(phone):
    do(phone, Home())
    return do(phone, Open(SETTINGS, fresh=True))


def test_both_halves_show_the_same_screen(settings):
    assert settings.gaps == []
    assert settings.package == SETTINGS
    assert max(node.bounds.right for node in settings.hierarchy.app_windows) == settings.size.width


def test_a_tap_opens_a_row_and_back_returns(phone, settings):
    row = next(n for n in settings.nodes if n.clickable and n.box.width > 700 and 350 < n.box.y1 < 700)
    assert changed(settings, do(phone, Click(row.box.center)))
    labels = {node.label for node in do(phone, Back()).hierarchy.app_nodes}
    assert {node.label for node in row.walk()} & labels - {""}


def test_a_scroll_moves_the_list_and_stays_in_the_app(phone, settings):
    after = do(phone, scrolls(settings)[0])
    assert changed(settings, after)
    assert after.package == SETTINGS


def test_home_leaves_the_app(phone, settings):
    assert do(phone, Home()).package != SETTINGS


def test_any_language_is_typed(phone, settings):
    search = next(n for n in settings.nodes if "search" in n.id_name and n.clickable)
    do(phone, Click(search.box.center))
    assert do(phone, Input("显示 é")).hierarchy.focused_field.text == "显示 é"


def test_apps_are_listed_with_their_build(phone):
    assert SETTINGS in phone.apps.installed()
    assert phone.apps.build(SETTINGS).code
