import io
import time

import pytest
from PIL import Image, ImageDraw

from devices.screen import Screen
from devices.virtual.apps import shop
from devices.virtual.demo import demo_phone
from tests.grounding.healing.trees import button, dialog, field, icon, look, page, rows, switch, tap, text, view
from tests.grounding.outcomes.judging import failure

NEWS = ["Rain expected", "Markets rally", "New bridge opens", "Festival begins", "Team wins cup", "Talks resume"]


def home(tick=0, count=0, on=False, notes=("Milk",), status="Ready", wording="Likes: {}"):
    """A page where a clock, a counter and a feed move with `tick`."""
    return page(
        "Home",
        text(f"12:{tick:02}", 100, "clock"),
        text(f"{900 + 7 * tick} online", 140, "online"),
        text(wording.format(count), 180, "likes"),
        text(status, 220, "status"),
        switch("Wi-Fi", 260, on),
        rows(notes, 330, "", "notes", "note"),
        rows([NEWS[(tick + place) % 6] for place in range(3)], 650, "", "feed", "headline"),
    )


SMALL_EFFECTS = [{"on": True}, {"count": 1}, {"notes": ("Milk", "Eggs")}, {"notes": ()}, {"status": "Saved"}]


@pytest.mark.parametrize("effect", SMALL_EFFECTS, ids=str)
@pytest.mark.parametrize("recorded_tick", [0, 1])
@pytest.mark.parametrize("ticks", [(3, 3, 3), (3, 3, 4), (2, 3, 4)], ids=["calm", "moves meanwhile", "always moves"])
def test_a_small_effect_is_required_whatever_else_moves(healer, effect, recorded_tick, ticks):
    recorded = home(), home(recorded_tick, **effect)
    earlier, before = home(ticks[0]), home(ticks[1])
    assert failure(healer, *recorded, before, home(ticks[2], **effect), earlier) is None
    assert failure(healer, *recorded, before, home(ticks[2]), earlier)


def test_a_count_may_start_elsewhere_and_be_reworded_but_must_go_the_same_way(healer):
    recorded = home(), home(count=1)
    before, up, down = (home(count=count, wording="{} people like this") for count in (41, 42, 40))
    assert failure(healer, *recorded, before, up) is None
    assert "from 41 to 40" in failure(healer, *recorded, before, down)
    assert "stayed at 41" in failure(healer, *recorded, before, before)


def test_a_switch_that_goes_the_other_way_fails(healer):
    assert failure(healer, home(), home(on=True), home(on=True), home()) == '"Wi-Fi" did not become on.'


@pytest.mark.parametrize(
    ("status", "passes"),
    [
        ("Saved!", True),
        ("Changes saved", True),
        ("Could not save", False),
        ("Disk is full", False),
        ("保存失败", False),
    ],
)
def test_another_message_than_the_recorded_one_fails(healer, status, passes):
    assert (failure(healer, home(), home(status="Saved"), home(), home(status=status)) is None) == passes


def test_a_recorded_error_is_expected_again(healer):
    form = field("", 200, "email", "Email"), button("Sign in", 300)
    before = page("Account", *form)
    wrong, reworded = (
        page("Account", *form, text(error, 400, "error")) for error in ("Wrong password", "Password is incorrect")
    )
    assert failure(healer, before, wrong, before, reworded) is None
    assert failure(healer, before, wrong, before, page("Welcome", button("Sign out", 300)))


def test_nothing_is_required_where_nothing_happened(healer):
    assert failure(healer, home(), home(), home(3), page("Elsewhere")) is None
    assert failure(healer, home(0), home(1), home(3), home(3), earlier=home(2)) is None


def test_a_refreshed_feed_may_hold_anything_but_must_change(healer):
    first, second, third, fourth = (
        page("News", rows(titles, action="")) for titles in (NEWS[:3], NEWS[3:], ["Cats", "Dogs"], ["Owls", "Bees"])
    )
    assert failure(healer, first, second, third, fourth) is None
    assert failure(healer, first, second, third, third)


def test_the_result_must_have_loaded(healer):
    start, results = page("Shop", button("Search", 200)), page("Results", rows(NEWS))
    assert failure(healer, start, results, start, page("Results", rows(["Cats"]))) is None
    assert failure(healer, start, results, start, page("Results", view("ProgressBar", (470, 470, 530, 530))))
    assert failure(healer, start, results, start, page("Results", text("Something went wrong", 400)))


def test_what_was_entered_in_a_dialog_must_arrive(healer):
    def asking(name):
        return page("Notes", rows(["Milk"]), over=dialog("New note", field(name, 400, hint="Title"), button("OK", 600)))

    recorded, values = (asking("Eggs"), page("Notes", rows(["Milk", "Eggs"]))), {"Eggs": "Jam"}
    assert failure(healer, *recorded, asking("Jam"), page("Notes", rows(["Milk", "Jam"])), values=values) is None
    assert failure(healer, *recorded, asking("Jam"), page("Notes", rows(["Milk"])), values=values)


def test_an_effect_that_only_the_pixels_show(healer):
    def starred(colour, tick):
        picture, encoded = Image.new("RGB", (1000, 1000), "white"), io.BytesIO()
        ImageDraw.Draw(picture).ellipse((805, 305, 855, 355), colour)
        ImageDraw.Draw(picture).rectangle((40, 600, 100 + 100 * tick, 640), "black")
        picture.save(encoded, "PNG")
        return Screen(encoded.getvalue(), page("Post", icon(300, "star"), text(f"{tick} views", 600, "views")).xml)

    recorded = starred("lightgrey", 0), starred("orange", 0)
    assert failure(healer, *recorded, starred("lightgrey", 1), starred("orange", 2)) is None
    assert failure(healer, *recorded, starred("lightgrey", 1), starred("lightgrey", 2))
    # The counter moved in the recording too, and two idle looks show that it does so by itself.
    recorded, idle = (starred("lightgrey", 0), starred("orange", 1)), starred("lightgrey", 2)
    assert failure(healer, *recorded, starred("lightgrey", 3), starred("orange", 4), idle) is None
    assert failure(healer, *recorded, starred("lightgrey", 3), starred("lightgrey", 4), idle)


def walk(build, *steps):
    phone = demo_phone(build=build)
    phone.launch("com.example.shop")
    return [look(phone), *(step(phone) if callable(step) else tap(phone, *step) for step in steps)]


def typing(value):
    return lambda phone: (phone.type(value, replace=True), look(phone))[1]


def submit(phone):
    phone.front.submit()
    return look(phone)


def scroll(phone):
    phone.front.scroller.move(150)
    return look(phone)


def assert_passes_unless_dead(healer, recorded, live, values=None):
    for step in range(len(live) - 1):
        then, before = recorded[step : step + 2], live[step]
        assert failure(healer, *then, before, live[step + 1], values=values) is None, step
        assert failure(healer, *then, before, before, values=values), step


@pytest.mark.parametrize("build", [1, 2])
def test_an_order_in_the_demo_shop(healer, build):
    def order(build):
        cart, checkout, place = [("Cart", "Checkout", "Place order"), ("My cart", "Go to checkout", "Order now")][
            build - 1
        ]
        steps = [("Add", "Cocoa"), scroll, ("Add", "Cocoa"), (cart,), ("Remove",), (checkout,), ("Full name",)]
        return walk(build, *steps, typing("Ann"), submit, ("Delivery date",), ("16",), ("OK",), (place,), ("Confirm",))

    assert_passes_unless_dead(healer, order(1), order(build))


def test_a_search_with_another_value(healer):
    def search(phone):
        submit(phone)
        while look(phone).hierarchy.loading:
            time.sleep(0.1)
        return look(phone)

    recorded, live = (walk(1, ("Search products",), typing(query), search) for query in ("tea", "coffee"))
    assert_passes_unless_dead(healer, recorded, live, {"tea": "coffee"})


def test_a_refused_sign_in_and_a_wrong_page_fail(healer):
    steps = [("Account",), ("Email",), typing("ann"), ("Password",)]
    recorded, live = (walk(1, *steps, typing(password), ("Sign in",)) for password in (shop.PASSWORD, "guess"))
    assert "Wrong email or password" in failure(healer, *recorded[-2:], *live[-2:])
    assert "another screen" in failure(healer, *walk(1, ("Honey",)), *walk(1, ("Cocoa",)))
    assert "another screen" in failure(healer, *walk(1, ("Cart",)), *walk(1, ("Account",)))
