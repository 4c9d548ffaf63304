"""`device`, `pinch`, `fail on log` and the other written steps, each with a twin that has to fail."""

import contextlib

import pytest

from agent import Agent, DeviceError, UsageError
from agent.datasets.sources import read_traces
from devices.actions import FlowAction, Key, Pinch, Taps, parse_action
from devices.adb.hold import Hold, TemporarySettings
from devices.adb.link import Link
from devices.adb.phone import Phone, connect
from devices.geometry import Point
from devices.virtual.demo import demo_phone
from devices.virtual.faults import Fault
from devices.virtual.server import serve
from tests.agent.replay.lab import CAMERA, LOCATION

EVERYTHING = "{dark: true, offline: true, locale: fr_FR, location: [48.8584, 2.2945], orientation: landscape}"


@pytest.fixture
def play(agent, put, lab):
    def play(steps, header="", **options):
        return agent.replay(put("flow.yaml", f"app: com.example.lab\n{header}\nsteps: [{steps}]"), **options)

    return play


def surroundings(virtual):
    settings = virtual.settings
    return {
        "dark": settings["secure ui_night_mode"] == "2",
        "offline": settings.get("global airplane_mode_on") == "1",
        "locale": virtual.locales.get("com.example.lab", ""),
        "location": virtual.mock_locations.get("gps"),
        "mocking": "allow" in virtual.operations.values(),
        "rotation": virtual.rotation,
    }


@pytest.mark.parametrize(("text", "passes"), [("Offline", True), ("Hello", False)])
def test_device_settings_hold_and_are_put_back_however_the_flow_ends(address, put, virtual, lab, text, passes):
    before, during = surroundings(virtual), []
    flow = put("flow.yaml", f"app: {lab.package}\nsteps: [device: {EVERYTHING}, {{expect: {text}, timeout: 0.1}}]")
    with Agent(adb=str(address), on_event=lambda event: event.step and during.append(surroundings(virtual))) as agent:
        assert agent.replay(flow).passed == passes
        assert surroundings(virtual) == before
    assert list(during[1].values()) == [True, True, "fr-FR", "48.858400,2.294500", True, 1]


@pytest.mark.parametrize("setting", ["dark: true", "offline: true", "locale: fr", "location: '1,2'"])
def test_a_setting_that_does_not_hold_stops_the_flow(play, virtual, lab, monkeypatch, setting):
    monkeypatch.setattr("devices.adb.environment._HOLD_SECONDS", 0)
    virtual.faults.add(Fault.SETTINGS_IGNORED)
    with pytest.raises(DeviceError, match="would not change"):
        play(f"device: {{{setting}}}, tap: Plus")
    assert lab.count == 0


def test_what_a_killed_run_changed_is_put_back_before_the_next_begins(address, virtual, lab):
    before = surroundings(virtual)
    with contextlib.closing(Hold(address, virtual.serial)) as hold:
        link = Link(address, virtual.serial)
        environment = Phone(link, TemporarySettings(link, hold.journal), False).environment
        environment.set_dark(True)
        environment.set_offline(True, lab.package)
        environment.set_location(1, 2)
    assert surroundings(virtual) != before
    with connect(address, None):
        assert surroundings(virtual) == before


def test_over_wifi_only_the_app_goes_offline():
    virtual = demo_phone(serial="adb-R5C-a1b2._adb-tls-connect._tcp")
    with serve(virtual) as address, connect(address, None) as phone:
        phone.environment.set_offline(True, "com.example.shop")
        assert virtual.firewall_is_on and virtual.firewalled == {"com.example.shop"}
        assert not surroundings(virtual)["offline"]
    assert not virtual.firewall_is_on and not virtual.firewalled


@pytest.mark.parametrize(("way", "passes"), [("out", True), ("in", False)])
def test_a_pinch_zooms(play, lab, way, passes):
    assert play(f"pinch: {way}, {{expect: Zoomed in, timeout: 0.1}}").passed == passes
    assert (lab.zoom > 3) if passes else (lab.zoom < 0.3)


def test_a_written_pinch_that_does_nothing_fails(play, lab):
    lab.pinch = lambda scale: None
    assert "Nothing on the screen changed" in play("{pinch: out, timeout: 0.1}").reason


def test_the_new_actions_survive_records_and_traces(play, lab):
    result = play(
        "pinch: out, expect: Zoomed in, double tap: {text: Plus}, {append: ab, into: {id: name}}, press: backspace"
    )
    (trace,) = read_traces([result.folder], pytest.fail)
    actions = [step.action for step in trace.steps if isinstance(step.action, FlowAction)]
    assert lab.count == 2 and actions[::2] == [Pinch(True, Point(500, 500)), Key("backspace")]
    assert isinstance(actions[1], Taps) and [parse_action(str(action)) for action in actions] == actions


@pytest.mark.parametrize(("button", "passes"), [("Plus", True), ("Break", False)])
def test_fail_on_log_names_a_line_of_this_run_and_this_app(play, virtual, lab, button, passes):
    virtual.launch(lab.package)
    virtual.log("Unity", "NullReferenceException: from an earlier run")
    other = virtual.logcat.pid_of("com.other.app")
    lab._plus = lambda: virtual.logcat.write(other, "E", "Other", "NullReferenceException: from another app")
    result = play(f"tap: {{text: {button}}}", "strict: false\nfail on log: [NullReferenceException]")
    assert result.passed == passes, result.reason
    assert passes or "Unity   : NullReferenceException: Object reference not set" in result.reason


def test_fail_on_log_is_a_setting_and_sees_lines_that_have_rolled_out(address, put, virtual, lab, monkeypatch):
    monkeypatch.setattr("agent.interaction.log_watch._READ_SECONDS", 0.1)
    flow = put("flow.yaml", f"app: {lab.package}\nstrict: false\nsteps: [tap: {{text: Break}}, wait: 1, note: end]")

    def roll_over(event):
        if event.step and event.step.description == "note end":
            virtual.logcat.clear()

    with Agent(adb=str(address), fail_on_log=["Null.*Exception"], on_event=roll_over) as agent:
        assert "Object reference not set" in agent.replay(flow).reason


def test_append_and_erase_keep_secrets_and_a_screenshot_is_masked(play, lab, home):
    steps = """
        {append: '$', into: {id: name}}, append: '${pin}', append: xy, erase: 1, screenshot: ../the form,
        {append: tea, into: {id: password}}, append: 4two, hide keyboard"""
    result = play(steps, secrets={"pin": "730915"})
    assert result.passed and (lab.name.value, lab.password.value) == ("$730915x", "tea4two"), result.reason
    kept = next(step for step in result.steps if step.description.startswith("screenshot"))
    assert (result.folder / "screenshots/the-form.jpg").read_bytes() == (result.folder / kept.image).read_bytes()
    files = [file.read_bytes() for file in home.rglob("*") if file.is_file()]
    assert not any(secret in content for content in files for secret in (b"730915", b"tea4two"))


def test_permissions_are_granted_and_revoked(play, virtual, lab):
    assert play("grant: all, revoke: camera").passed and virtual.granted == {(lab.package, LOCATION)}
    assert "cannot be granted" in play("{grant: camera, app: com.absent.app}").reason
    assert (lab.package, CAMERA) not in virtual.granted


def test_repeat_while_stops_at_its_limit(play, lab):
    result = play("{repeat: [tap: {text: Plus}], while: {text: Hello}, at most: 2}")
    assert "still goes on after 2 rounds" in result.reason and lab.count == 2


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("device: {drak: true}", "Did you mean `dark`"),
        ("device: {location: [91, 0]}", "90"),
        ("device: {locale: French (France)}", "language tag"),
        ("device: dark", "takes settings"),
        ("pinch: wide", "in, out"),
        ("press: any", "backspace"),
        ("erase: lots", "number"),
        ("{repeat: [back], until: Done, times: 2}", "either"),
        ("{back: , times: 2}", "belongs to"),
    ],
)
def test_a_bad_step_is_refused_with_its_line(play, virtual, step, message):
    with pytest.raises(UsageError, match="line 3") as refusal:
        play(step)
    assert message in str(refusal.value) and not virtual.received


def test_a_bad_log_pattern_is_refused(play):
    with pytest.raises(UsageError, match=r"line 2.*not a regular expression"):
        play("back", "fail on log: ['Error(']")
