from devices.geometry import Box, Pixel
from devices.screen import Screen
from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.phone import VirtualPhone
from devices.virtual.ui.view import Scroller, Slider, View


class Sketch(WidgetApp):
    package, label = "com.example.sketch", "Sketch"

    def __init__(self, layout):
        self.layout = layout
        super().__init__()
        VirtualPhone([self]).launch(self.package)

    def first_page(self, page):
        self.layout(page)

    def look(self):
        return Screen(self.screenshot(), self.dump().encode())


def test_the_tree_the_picture_and_the_touches_of_a_view_can_disagree():
    taps, changes = [], {}
    app = Sketch(lambda page: vars(page.button("Pay", lambda: taps.append(1), "pay")).update(changes))

    def observe(**now):
        changes.clear(), changes.update(now), taps.clear()
        app.tap(Pixel(100, 110), held=False)
        screen = app.look()
        return [node.enabled for node in screen.nodes if node.text == "Pay"], screen.pixels[110, 100, 0] // 100, taps

    assert observe() == ([True], 0, [1])
    assert observe(enabled=False) == ([False], 1, [])
    assert observe(drawn=False) == ([True], 2, [1])
    assert observe(in_tree=False) == ([], 0, [1])


def test_a_scrim_dims_the_page_and_takes_its_taps():
    taps = []
    app = Sketch(lambda page: (page.button("Pay", lambda: taps.append(1)), page.scrim()))
    app.tap(Pixel(100, 110), held=False)
    assert not taps
    assert app.look().pixels[800, 100, 0] < 130


def test_a_slider_follows_taps_and_drags():
    volume = Slider(20)
    app = Sketch(lambda page: page.slider(volume))
    app.tap(Pixel(360, 90), held=False)
    assert [node.text for node in app.look().nodes if node.kind == "SeekBar"] == ["50.0"]
    app.swipe([Pixel(360, 90), Pixel(700, 90)], 500)
    assert volume.value == 100


def test_a_drag_goes_to_the_topmost_view_that_takes_its_direction():
    cards, drags = Scroller(), []

    def layout(page):
        page.scrolling(app.scroller)
        page.carousel(cards, [(str(number), print) for number in range(9)])
        page.add(View("View", Box(0, 300, 360, 400), on_drag=lambda: drags.append(1)))
        page.band(2000)

    app = Sketch(layout)
    app.swipe([Pixel(500, 700), Pixel(500, 300)], 500)
    assert (drags, app.scroller.offset) == ([1], 0)
    app.swipe([Pixel(500, 200), Pixel(300, 200)], 500)
    app.swipe([Pixel(500, 200), Pixel(500, 100)], 500)
    assert (cards.offset, app.scroller.offset) == (100, 50)
