"""Whole runs on a phone that logs, freezes, launches and turns as real ones do."""

import pytest

from agent import DeviceError
from devices.virtual.faults import Fault
from devices.virtual.log import SYSTEM_PID
from tasks.runs import read_run

SHOP = "app: com.example.shop\n"
CART = f"{SHOP}steps:\n- tap: Cart"


def log_of(result):
    assert result.status == "failed", result.reason
    return (result.folder / "logcat.txt").read_text()


def test_a_later_run_keeps_nothing_of_an_earlier_runs_password(agent, virtual, shop):
    virtual.logcat.is_silenced = lambda tag: False  # as on a phone that refuses the property
    task = "open Shop, tap Account and type ${password} into Password"
    assert agent.run(task, secrets={"password": "tea4two"}).passed
    assert sum("tea4two" in line for line in virtual.logcat) >= 3  # the request, setText, and the app
    assert "tea4two" not in log_of(agent.run("tap Teleport"))


def test_the_log_is_the_apps_own_also_after_it_died(agent, virtual, install, write):
    def diary(app, page):
        page.button("Save", save)

    def save():
        virtual.log("Diary", "saving")
        virtual.logcat.write(virtual.logcat.pid_of("org.maker.xyz:sync"), "W", "Sync", "from a second process")
        virtual.logcat.write(virtual.logcat.pid_of("org.maker.xyz2"), "E", "Chat", "of a namesake")
        virtual.logcat.write(SYSTEM_PID, "E", "ActivityManager", "ANR in org.maker.xyz2")
        virtual.logcat.write(virtual.logcat.pid_of("com.example.shop"), "I", "Shop", "of the app that was in front")
        virtual.stop("org.maker.xyz")

    install(diary)
    virtual.launch("com.example.shop")
    log = log_of(agent.replay(write("app: org.maker.xyz\nsteps:\n- tap: Save\n  timeout: 0.1")))
    assert [word for word in ("saving", "second process", "has died") if word not in log] == []
    assert [word for word in ("xyz2", "namesake", "in front", "UIAutomatorStub", "uidumper") if word in log] == []


def test_a_log_that_has_rolled_over_still_starts_with_the_run(agent, virtual, install, write):
    def roll_over():
        virtual.logcat.clear()
        virtual.logcat.lines.append(old)
        virtual.log("Diary", "new")

    virtual.launch(install(lambda app, page: page.button("Save", roll_over)).package)
    virtual.log("Diary", "old")
    old = virtual.logcat.lines[-1]
    log = log_of(agent.replay(write("steps:\n- tap: Save\n  timeout: 0.1")))
    assert [line.split(": ")[-1] for line in log.splitlines()] == ["new"]


def test_an_app_that_dies_under_a_tap_and_logs_nothing_is_still_blamed(agent, virtual, write):
    virtual.logcat.read = lambda options: "logcat: Permission denied"
    virtual.faults.add(Fault.CRASH)
    result = agent.replay(write(CART))
    assert log_of(result) == ""
    assert "com.example.shop closed" in result.reason


@pytest.mark.parametrize("faults", [(), (Fault.TERSE_SHELL,)])
def test_system_ui_not_responding_is_waited_for_and_not_blamed_on_the_app(agent, virtual, write, faults):
    virtual.faults.update(faults)
    virtual.freeze_system_ui()
    result = agent.replay(write(CART))
    assert result.passed
    assert virtual.dialog_answers == ["wait"]
    assert [tap.title for tap in read_run(result.folder).header.dismissals] == ["System UI isn't responding"]


def test_it_can_come_in_mid_run_and_in_any_language(agent, virtual, install, write):
    def save():
        app.go(lambda page: page.text("Saved"))
        virtual.freeze_system_ui()
        virtual.front.label = "L'interface ne répond pas"

    app = install(lambda app, page: page.button("Save", save))
    virtual.faults.add(Fault.TERSE_SHELL)
    assert agent.replay(write("app: org.maker.xyz\nsteps: [tap: Save, expect: Saved]")).passed
    assert virtual.dialog_answers == ["wait"]


@pytest.mark.parametrize("logged", [True, False])
def test_the_apps_own_dialog_is_never_dismissed(agent, virtual, install, write, logged):
    def dialog(page):
        page.text("Diary isn't responding", "android:id/alertTitle")
        page.button("Wait", app.back, "android:id/aerr_wait")

    def freeze():
        app.ask(dialog, 160)
        if logged:
            virtual.logcat.write(SYSTEM_PID, "E", "ActivityManager", "ANR in org.maker.xyz")

    app = install(lambda app, page: page.button("Save", freeze))
    result = agent.replay(write("app: org.maker.xyz\nsteps: [tap: Save]"))
    assert (result.status, "ANR" in result.reason, len(virtual.received)) == ("failed", True, 1)


def test_a_system_ui_that_stays_frozen_is_the_phones_fault(agent, virtual, write):
    virtual.freeze_system_ui()
    virtual.front._answer = virtual.dialog_answers.append
    with pytest.raises(DeviceError, match="not about the app"):
        agent.replay(write(CART))
    assert virtual.dialog_answers == ["wait"] * 3


@pytest.mark.parametrize(
    "text",
    [
        f"{SHOP}start: {{orientation: landscape}}\nsteps: [tap: Cart]",
        "start: {orientation: landscape}\nsteps: [open: com.example.shop, tap: Cart]",
        f"{SHOP}start: {{orientation: landscape}}\nsteps: [home, open: com.example.shop, tap: Cart]",
    ],
)
def test_a_portrait_launcher_does_not_undo_the_orientation(agent, virtual, shop, write, text):
    virtual.faults.add(Fault.PORTRAIT_LAUNCHER)
    rotations, tap = [], shop.tap
    shop.tap = lambda *touch: (rotations.append(virtual.rotation), tap(*touch))
    assert agent.replay(write(text)).passed
    assert (rotations, virtual.rotation) == ([1], 0)


def test_a_screen_that_does_not_turn_is_no_pass(agent, virtual, install, write):
    app = install(lambda app, page: page.text("Today"))
    type(app).size = virtual.panel
    result = agent.replay(write("app: org.maker.xyz\nstart: {orientation: landscape}\nsteps: [expect: Today]"))
    assert (result.status, virtual.rotation) == ("failed", 0)
    assert "did not turn to landscape" in result.reason
