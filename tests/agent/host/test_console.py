"""A person's journeys through the console, in Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from devices.screen import Screen
from devices.virtual.apps.shop import PASSWORD
from tasks.flows.reading import read_flow
from tasks.reviews import read_reviews

MARKUP = "<img src=x id=injected>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])


@pytest.fixture
def page(browser, daemon):
    """No script may fail, and nothing may break the content security policy."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
        page.goto(f"{daemon.url}/#token={daemon.token}")
        yield page
    assert not faults


class Recorder:
    def __init__(self, page, virtual, flow):
        self.page, self.virtual = page, virtual
        page.get_by_role("link", name=virtual.serial).first.click()
        page.get_by_label("Folder in the project").fill(flow)
        page.get_by_label("Package to start in").fill("com.example.shop")
        press(page, "Record")
        self.screen = page.get_by_role("application")
        self.wait()

    def wait(self):
        expect(self.screen).to_have_attribute("aria-busy", "false")
        expect(self.page.get_by_role("alert").last).to_be_empty()

    def pixel(self, x, y):
        box = self.screen.locator("img").bounding_box()
        return box["x"] + box["width"] * x / 1000, box["y"] + box["height"] * y / 1000

    def click(self, label, nth=-1, **options):
        self.wait()
        with self.virtual.lock:
            screen = Screen(None, self.virtual.front.dump().encode(), self.virtual.front.size)
        centre = [node for node in screen.nodes if node.label == label][nth].box.center
        self.page.mouse.click(*self.pixel(*centre), **options)

    def save(self):
        self.wait()
        press(self.page, "Save flow")
        expect(self.page.get_by_text("were recorded")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def visit(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def replay(page, flow, **values):
    visit(page, "Flows")
    expect(page.get_by_role("heading", name="Flows")).to_be_visible()
    visit(page, flow)
    for name, value in values.items():
        page.get_by_label(name).fill(value)
    press(page, "Replay")
    expect(page.locator(".outcome .pill")).to_have_text("passed")


def expect_pictures(place, count):
    expect(place.locator(".screen img:visible")).to_have_count(count)


def test_a_task_is_watched_cancelled_and_found_among_the_runs(page, daemon, virtual, shop):
    expect_pictures(page, 1)
    assert daemon.token not in page.url
    page.evaluate("sessionStorage.clear()")
    page.reload()
    for token in ("wrong", daemon.token):
        expect(page.get_by_role("alert")).to_have_text("" if token == "wrong" else "The daemon refused that token.")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")

    page.get_by_role("link", name=virtual.serial).click()
    page.get_by_label("Task").fill(f'open Shop, tap Search products, type "{MARKUP}" and wait 200 seconds')
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem").filter(has_text=f"INPUT {MARKUP}")).to_be_visible()
    assert shop.query.value == MARKUP
    press(page, "Cancel")
    expect(page.locator(".outcome .pill")).to_have_text("cancelled")

    visit(page, "Runs")
    page.get_by_role("row").filter(has_text="cancelled").filter(has_text="task").get_by_role(
        "link", name=MARKUP
    ).click()
    expect_pictures(page.get_by_role("listitem").filter(has_text=f"INPUT {MARKUP}"), 1)
    expect(page.locator("#injected")).to_have_count(0)
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_bytes().startswith(b"PK")


def test_a_flow_is_recorded_with_mouse_and_keyboard_and_replayed(page, virtual, shop, project, tmp_path):
    recorder = Recorder(page, virtual, "flows/sign in")
    page.mouse.move(*recorder.pixel(400, 800))
    page.mouse.down()
    page.mouse.move(*recorder.pixel(400, 500), steps=4)
    page.mouse.up()
    recorder.click("Steel kettle", delay=700)
    page.keyboard.press("Escape")
    expect(page.get_by_role("listitem")).to_have_text([re.compile(kind) for kind in ("swipe up", "long press", "back")])
    press(page, "Undo")
    recorder.screen.press("Control+z")
    recorder.wait()
    virtual.launch(shop.package)
    page.reload()  # the recording goes on
    recorder.wait()
    for key in ["ArrowDown"] * 23 + ["ArrowRight"] * 15 + ["Space"]:  # to the Account tab
        page.keyboard.press(key)
    recorder.click("Email")
    page.keyboard.type("ann lee")
    recorder.click("Password")  # which sends the text first
    recorder.wait()
    with virtual.lock:  # the tap on a key is declined only after the rest has been typed
        page.mouse.click(*recorder.pixel(500, 850))
        page.keyboard.type("dropped\n")
    expect(page.get_by_role("alert").last).to_contain_text("your own keyboard")
    expect(recorder.screen).to_have_attribute("aria-busy", "false")
    assert shop.password.value == ""
    page.keyboard.type(f"{PASSWORD}\n\n")
    press(page, "Add a check")
    recorder.click("Welcome, ann lee")
    recorder.save()

    steps = read_flow(project / "flows/sign in").steps
    assert [step.kind for step in steps] == ["swipe", "tap", "tap", "input", "tap", "input", "enter", "expect"]
    assert steps[-1].words == "Welcome, ann lee"
    shop.clear_data()
    replay(page, "flows/sign in", password=PASSWORD)
    assert shop.user == "ann lee"
    assert not [path for path in tmp_path.rglob("*.*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]


def test_heals_are_judged_side_by_side(page, virtual, shop, project, home):
    shop.cart.append("Cocoa")
    recorder = Recorder(page, virtual, "checkout")
    recorder.click("Cart")
    recorder.click("Checkout")
    recorder.save()
    shop.build = 2
    replay(page, "checkout")

    visit(page, "Review")
    cart, checkout = (page.get_by_role("article").filter(has_text=new) for new in ("My cart", "Go to checkout"))
    expect_pictures(cart, 2)
    old, new = (picture.bounding_box() for picture in cart.get_by_role("img").all())
    assert old["y"] == new["y"] and old["x"] + old["width"] < new["x"]
    press(cart, "Accept")
    expect(cart.locator("pre")).to_contain_text("also")
    checkout.get_by_role("img", name="The new screen").click(force=True)
    expect(checkout.get_by_role("textbox")).to_have_value(re.compile(r"(49\d|50\d),(49\d|50\d)"))
    press(checkout, "Reject")
    expect(checkout.locator("pre")).to_contain_text("never")

    assert [(len(step.also), len(step.never)) for step in read_flow(project / "checkout").steps] == [(1, 0), (0, 1)]
    reviews = [review for run in (home / "runs").iterdir() for review in read_reviews(run).values()]
    assert [(review.verdict, bool(review.point)) for review in reviews] == [("accepted", False), ("rejected", True)]


def test_secret_stays_ticked_while_the_field_is_clicked(page, virtual, shop, project):
    recorder = Recorder(page, virtual, "flows/voucher")
    page.get_by_label("Secret", exact=True).check()
    recorder.click("Search products")
    recorder.wait()
    expect(page.get_by_label("Secret", exact=True)).to_be_checked()
    page.keyboard.type("k9-lantern\n")
    recorder.save()
    assert shop.query.value == "k9-lantern"
    assert read_flow(project / "flows/voucher").params["password"].secret
    assert not [file for file in project.rglob("*.*") if file.is_file() and b"k9-lantern" in file.read_bytes()]
