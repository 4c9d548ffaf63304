import pytest

from agent import Agent
from devices.actions import Click
from devices.adb.phone import connect
from devices.change import changed, had_effect, same_at
from devices.geometry import Box, Point, Size
from devices.hierarchy import DUMP_DEPTH, parse_hierarchy
from devices.screen import Screen
from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.faults import Fault
from devices.virtual.phone import VirtualPhone
from devices.virtual.server import serve
from devices.virtual.ui.view import View
from devices.windows import SYSTEM_UI, WindowKind

APP, GAME = "org.app", "com.example.farm"
OVERLAYS = [Fault.SIDE_HANDLE, Fault.GESTURE_STRIPS, Fault.BUBBLE, Fault.HEADS_UP, Fault.CLIPBOARD_PREVIEW]
WHOLE = (0, 0, 1080, 2400)


def window(package, bounds, content=None):
    root, inner = ("[{},{}][{},{}]".format(*box) for box in (bounds, content or bounds))
    button = f'<node package="{package}" text="Hi" clickable="true" bounds="{inner}"/>'
    return f'<node package="{package}" bounds="{root}">{button}</node>'


def tree(*windows, size=(1080, 2400)):
    return parse_hierarchy(f"<hierarchy>{''.join(windows)}</hierarchy>".encode(), Size(*size))


def look(app):
    return Screen(app.screenshot(), app.dump().encode())


@pytest.mark.parametrize(
    ("other", "kind"),
    [
        (window(APP, (90, 900, 990, 1500)), WindowKind.DIALOG),
        (window(APP, (600, 100, 1070, 400)), WindowKind.DIALOG),
        (window(APP, (0, 2250, 1080, 2400)), WindowKind.DIALOG),
        (window("org.permissions", (60, 800, 1020, 1600)), WindowKind.DIALOG),
        (window("org.share", (0, 1600, 1080, 2400)), WindowKind.DIALOG),
        (window(SYSTEM_UI, (60, 800, 1020, 1600)), WindowKind.DIALOG),
        (window("org.sidebar", (0, 500, 50, 800)), WindowKind.OVERLAY),
        (window("org.chat", (450, 1100, 630, 1280)), WindowKind.OVERLAY),
        (window("org.chat", WHOLE, (900, 700, 1080, 880)), WindowKind.OVERLAY),
        (window("org.video", (500, 1900, 1050, 2210)), WindowKind.OVERLAY),
        (window("org.calls", (20, 90, 1060, 500)), WindowKind.OVERLAY),
        (window(SYSTEM_UI, (0, 0, 1080, 560)), WindowKind.OVERLAY),
        (window(SYSTEM_UI, WHOLE, (30, 1900, 1050, 2250)), WindowKind.OVERLAY),
        (window("org.home", (0, 2274, 1080, 2400)), WindowKind.SYSTEM_BAR),
        (window(SYSTEM_UI, (0, 0, 1080, 130)), WindowKind.SYSTEM_BAR),
    ],
)
def test_a_window_is_known_by_its_size_place_and_owner(other, kind):
    hierarchy = tree(other, window(APP, WHOLE, (0, 200, 500, 400)))
    assert [window.kind for window in hierarchy.windows] == [WindowKind.APP, kind]
    assert hierarchy.package == APP
    assert len(hierarchy.app_windows) == (2 if kind is WindowKind.DIALOG else 1)


@pytest.mark.parametrize("bounds", [(480, 1140, 600, 1260), (600, 100, 1070, 250), (0, 2250, 1080, 2400)])
def test_a_small_window_that_is_listed_without_its_page_is_the_app(bounds):
    assert tree(window(SYSTEM_UI, (0, 0, 1080, 560)), window(APP, bounds)).package == APP


def test_a_bar_at_the_side_of_a_turned_phone_is_a_bar():
    hierarchy = tree(window("org.home", (2274, 0, 2400, 1080)), window(APP, (0, 0, 2400, 1080)), size=(2400, 1080))
    assert [bar.package for bar in hierarchy.system_bars] == ["org.home"]


@pytest.mark.parametrize(
    ("name", "height", "kind"),
    [
        ("samsung-edge-handle-cocktailbar.xml", 1920, WindowKind.OVERLAY),
        ("samsung-edge-handle-launcher.xml", 2340, WindowKind.OVERLAY),
        ("honor-gesture-windows.xml", 2388, WindowKind.GESTURE_STRIP),
        ("pixel-launcher-navbar.reconstructed.xml", 2400, WindowKind.SYSTEM_BAR),
    ],
)
def test_real_makers_windows_are_no_part_of_a_game_or_of_their_own_launcher(shared_data, name, height, kind):
    xml = (shared_data / "phones" / name).read_text("utf-8")
    alone = parse_hierarchy(xml.encode(), Size(1080, height))
    assert alone.package == ""
    for package in (GAME, *{root.package for root in alone.roots}):
        surface = f'<node package="{package}" bounds="[0,0][1080,{height}]"/></hierarchy>'
        hierarchy = parse_hierarchy(xml.replace("</hierarchy>", surface).encode())
        assert {window.kind for window in hierarchy.windows[1:]} == {kind}
        assert (hierarchy.package, hierarchy.has_usable_tree) == (package, False)


@pytest.mark.parametrize("fault", OVERLAYS)
def test_an_overlay_that_comes_is_no_change_in_the_app(virtual, shop, fault):
    before = look(shop)
    virtual.faults.add(fault)
    after = look(shop)
    assert len(after.hierarchy.roots) > len(before.hierarchy.roots)
    assert not changed(before, after)
    assert same_at(before, after, Box(400, 400, 600, 450))
    assert not any(same_at(before, after, overlay.box) for overlay in after.hierarchy.overlays)


def test_a_notification_is_no_effect_of_a_tap_on_an_app_without_a_tree(virtual, shop):
    shop.go(lambda page: None)
    before = look(shop)
    virtual.faults.add(Fault.HEADS_UP)
    assert not had_effect(before, look(shop))


def test_a_game_under_overlays_has_no_tree_and_they_take_their_taps(virtual, address):
    virtual.faults.update([*OVERLAYS, Fault.LAUNCHER_BAR])
    virtual.launch(GAME)
    with connect(address, None) as phone:
        screen = phone.observe()
        phone.act(Click(Point(990, 250)), screen)
    assert (screen.package, screen.hierarchy.has_usable_tree) == (GAME, False)
    assert virtual.overlay_taps == [Fault.SIDE_HANDLE]


def test_a_dead_tap_in_a_game_with_a_side_handle_fails(virtual, address, tmp_path):
    game, flow = virtual.apps[GAME], tmp_path / "play"
    virtual.faults.add(Fault.SIDE_HANDLE)
    with Agent(adb=str(address), step_timeout=2) as agent:
        assert agent.run(f"open {GAME} and tap Play", save=flow).passed
        assert game.scene == "story"
        game.tap = lambda at, held: None
        result = agent.replay(flow)
    assert (result.passed, virtual.received[-1].kind, game.scene) == (False, "tap", "title")


def test_a_list_scrolls_under_a_makers_windows(virtual, address):
    virtual.faults.update([Fault.SIDE_HANDLE, Fault.GESTURE_STRIPS, Fault.BUBBLE, Fault.LAUNCHER_BAR])
    virtual.launch("com.android.settings")
    with Agent(adb=str(address)) as agent:
        result = agent.run("tap About phone")
    assert result.passed, result.reason
    assert "Send usage data" in virtual.front.dump()
    assert not virtual.overlay_taps


def test_children_are_given_in_drawing_order_where_the_dump_has_it():
    def drawn(*orders):
        children = "".join(f'<node text="{n}" drawing-order="{order}"/>' for n, order in enumerate(orders))
        return [child.text for child in tree(f"<node>{children}</node>").roots[0].children_as_drawn]

    assert drawn(3, 1, 2) == ["1", "2", "0"]
    assert drawn(3, "", 2) == ["0", "1", "2"]


@pytest.mark.parametrize(("depth", "gaps"), [(90, []), (DUMP_DEPTH + 5, [f"tree cut off at {DUMP_DEPTH} levels"])])
def test_a_deep_tree_is_read_whole_or_reported_as_cut(depth, gaps):
    class Deep(WidgetApp):
        package, label = APP, "Deep"

        def first_page(self, page):
            view = View("TextView", page.band(40), "Bottom")
            for _ in range(depth):
                view = View("ViewGroup", view.box, children=[view])
            page.add(view)

    virtual = VirtualPhone([Deep()])
    virtual.launch(APP)
    with serve(virtual) as address, connect(address, None) as phone:
        screen = phone.observe()
    assert screen.gaps == gaps
    assert any(node.text == "Bottom" for node in screen.nodes) == (not gaps)
