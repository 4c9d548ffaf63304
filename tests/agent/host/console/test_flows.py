"""Choosing, replaying and editing flows, and inspecting a screen."""

import ast
import re
import zipfile

from playwright.sync_api import expect

from devices.screen import Screen
from devices.virtual.apps.shop import PASSWORD
from tests.agent.host.console.browsing import MARKUP, expect_outcome, press, visit
from tests.agent.replay.test_install import manifest
from tests.tasks.history.made_up import direct, record, refused

SHOP = "app: com.example.shop\n"
TERMINAL = re.compile(r"(?<![\w-])--[a-z]{2}|`agent |`adb |AGENT_[A-Z]")


def write(project, name, text):
    (project / name).mkdir()
    (project / name / "flow.yaml").write_text(text)
    return project / name / "flow.yaml"


def played(api):
    return {verdict["flow"]: verdict["status"] for verdict in api.get("jobs").json()[0]["verdicts"]}


def test_all_are_replayed_around_a_broken_one_and_the_failed_rerun_on_a_new_build(page, api, project, shop):
    write(project, "cart", f"{SHOP}tags: [smoke]\nsteps:\n- expect: {{text: My cart}}\n  timeout: 1\n")
    write(project, "secret", f"{SHOP}steps:\n- assert: password != ''\n")
    write(project, "helper", "helper: true\nsteps: [back]\n")
    typo = write(project, "typo", "steps:\n- tpa: Cart  # why\n")
    with zipfile.ZipFile(project / "shop-2.apk", "w") as apk:
        apk.writestr("AndroidManifest.xml", manifest(shop.package, 2))
    visit(page, "Flows")
    form = page.get_by_role("form", name="Replay")
    expect(page.get_by_role("row").filter(has_text="typo")).to_contain_text("typo/flow.yaml, line 2: `tpa`")
    expect(form).to_contain_text("Left out as broken: typo")
    expect(form).to_contain_text("secret needs password")
    press(page, "#smoke")
    expect(form.get_by_role("button")).to_have_text("Replay 1 flow")
    expect(form.get_by_label("password")).to_have_count(0)
    page.get_by_role("checkbox", name="secret").press("Space")
    form.get_by_label("password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect_outcome(page, "failed")
    assert played(api) == {"cart": "failed", "secret": "passed"}

    visit(page, "Flows")
    expect(page.get_by_text("4 flows · 1 failing · 1 broken")).to_be_visible()
    form.get_by_role("combobox").select_option("shop-2.apk")
    press(page, "Rerun failed")
    expect_outcome(page, "passed")
    assert (played(api), shop.build) == ({"cart": "passed"}, 2)
    visit(page, "Flows")
    results = page.get_by_role("row").filter(has_text="#smoke").locator("a.pill")
    expect(results).to_have_count(2)
    assert [re.sub(" on .*,", "", it.get_attribute("aria-label")) for it in results.all()] == [
        "passed 2.0 (2)",
        "failed 1.0 (1)",
    ]

    visit(page, "typo")
    page.get_by_label("The flow, as written").fill(typo.read_text().replace("tpa", "tap"))
    press(page, "Save")
    expect(page.get_by_role("listitem")).to_contain_text("tap Cart")
    assert typo.read_text() == "steps:\n- tap: Cart  # why\n"


def test_steps_are_edited_by_keyboard_and_run_from_the_middle(page, api, project, virtual, shop):
    typing = "- input: ${query}\n  into: Search products\n"
    file = write(project, "find", f"{SHOP}steps:\n# first\n- fail: {MARKUP}\n- back\n{typing}- set: {{query: tea}}\n")
    visit(page, "Flows", "find")
    expect(page.get_by_role("listitem").nth(2)).to_contain_text("into: Search products")
    page.get_by_role("button", name="Move up, line 8").press("Enter")
    expect(page.get_by_role("listitem").nth(2)).to_contain_text("set")
    page.keyboard.press("Enter")  # the focus went with the step
    expect(page.get_by_role("listitem").nth(1)).to_contain_text("set")
    page.get_by_role("button", name="Delete, line 6").press("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem")).to_have_count(3)

    file.write_text(f"# theirs\n{file.read_text()}")
    for answer in ("edited elsewhere", "Saved"):
        page.get_by_role("button", name="Edit").last.press("Enter")
        page.get_by_label("The step, as written").fill(typing.replace("${query}", "${query}s"))
        press(page, "Save")
        expect(page.get_by_text(answer)).to_be_visible()
    expected = f"# theirs\n{SHOP}steps:\n# first\n- fail: {MARKUP}\n- set: {{query: tea}}\n{typing}"
    assert file.read_text() == expected.replace("${query}", "${query}s")
    expect(page.locator("#injected")).to_have_count(0)

    virtual.launch(shop.package)
    page.get_by_role("button", name="Run from here").last.press("Enter")
    expect(page.get_by_role("textbox", name="query")).to_be_focused()  # the step that sets it is skipped
    page.keyboard.type("mug\n")
    expect_outcome(page, "passed")
    assert (shop.query.value, played(api)) == ("mugs", {"find[from step 3]": "passed"})


def test_the_failed_are_rerun_on_the_phones_where_they_failed(page, project, home):
    write(project, "buy", "steps: [back]\n")
    write(project, "pay", "repeatable: false\nsteps: [back]\n")
    for flow in ("buy", "pay"):
        record(home, refused("a"), status="failed", flow=flow, build=2, device="small", reason="Slow. Raise --timeout.")
        record(home, direct("a"), flow=flow, build=2, device="large")
        record(home, direct("a"), flow=flow, device="small")
    page.route("**/api/devices", lambda route: route.fulfill(json=[{"serial": "large"}, {"serial": "small"}]))
    page.route("**/api/jobs", lambda route: route.abort())
    visit(page, "Flows")
    expect(page.locator(".why").first).to_have_text("Slow.")
    with page.expect_request("**/api/jobs") as sent:
        press(page, "Rerun failed")
    assert [sent.value.post_data_json[key] for key in ("flows", "device")] == [["buy/flow.yaml"], "small"]
    assert sent.value.post_data_json["left_out"] == ["pay is not repeatable"]


def test_a_job_that_left_flows_out_names_them_and_is_no_pass(page, project):
    write(project, "fine", "steps:\n- assert: 1 == 1\n")
    write(project, "secret", "steps:\n- assert: password != ''\n")
    write(project, "typo", "steps:\n- tpa: Cart\n")
    visit(page, "Flows")
    press(page, "Replay all")
    expect_outcome(page, "error")
    page.reload()
    expect(page.get_by_text("Not played: secret needs password; typo is broken.")).to_be_visible()
    visit(page, "Phones")
    expect(page.get_by_role("row").filter(has_text="fine")).to_contain_text("2 left out")


def test_an_unsaved_edit_is_not_lost_to_the_change_of_another_step(page, project):
    write(project, "find", "steps:\n- back\n- home\n")
    visit(page, "Flows", "find")
    page.get_by_role("button", name="Edit").first.click()
    page.get_by_label("The step, as written").fill("- tap: Cart")
    page.get_by_role("button", name="Move up").last.click()
    expect(page.get_by_text("Save or cancel your other edit")).to_be_visible()
    press(page, "Save")
    expect(page.get_by_role("listitem").first).to_contain_text("tap Cart")


def test_pointing_at_the_live_screen_gives_a_locator_and_taps_nothing(page, virtual, shop):
    virtual.launch(shop.package)
    with virtual.lock:
        nodes = Screen(None, virtual.front.dump().encode(), virtual.front.size).nodes
    row = next(node for node in nodes if node.label == "Cocoa").box.center.y
    x, y = min((node.box.center for node in nodes if node.label == "Add"), key=lambda point: abs(point.y - row))
    page.get_by_role("link", name=virtual.serial).click()
    expect(page.get_by_role("heading", name="Inspect")).to_be_visible()
    expect(picture := page.locator(".screen img")).to_be_visible()
    box = page.locator(".screen svg").bounding_box()
    page.mouse.click(box["x"] + box["width"] * x / 1000, box["y"] + box["height"] * y / 1000)
    expect(page.get_by_label("Locator")).to_have_value(re.compile("next to: Cocoa"))
    page.get_by_label("Elements").press("ArrowDown")
    expect(page.get_by_label("Locator")).not_to_have_value(re.compile("next to: Cocoa"))
    assert picture.is_visible() and not shop.cart


def messages(source):
    """Yield each text in a module, with X for what is filled in."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and "\n" not in node.value:
            yield node.value


def test_no_message_of_the_product_keeps_its_advice_for_the_terminal(page, pytestconfig):
    files = [
        file
        for name in ("agent", "tasks", "devices", "grounding")
        for file in (pytestconfig.rootpath / name).rglob("*.py")
    ]
    sources = [text for file in files if "cli" not in file.parts and TERMINAL.search(text := file.read_text("utf-8"))]
    texts = [f"It failed. {text.strip()}" for source in sources for text in messages(source) if TERMINAL.search(text)]
    advised = [text for text in texts if re.fullmatch(r"It failed\. [A-Z].*\.", text)]
    kept = {
        '"Use --force. Or --all" is gone. Nearest: "Try. Use --more".': None,
        "It is off. Plug it in or run `adb reconnect`; over Wi-Fi, run `adb connect`.": "It is off. Plug it in.",
        "It is newer. It stays; pass --reinstall. It is 2.0.": "It is newer. It stays. It is 2.0.",
    }
    clean = "async (texts) => texts.map((await import('/console/advice.js')).withoutAdvice)"
    assert len(advised) > 30 and not list(filter(TERMINAL.search, page.evaluate(clean, advised)))
    assert page.evaluate(clean, list(kept)) == [expected or text for text, expected in kept.items()]
