import itertools
import json
import os
import signal
import threading
from collections import Counter
from datetime import timedelta
from types import SimpleNamespace

import pytest
from lxml import etree

from agent.host import dispatch
from agent.host.farm.cases import longest_first
from agent.host.farm.farm import Farm
from agent.host.farm.last_replay import choose_failed
from agent.host.farm.suite import Suite
from agent.host.orders import ReplayOrder
from agent.host.pool import open_pool
from agent.settings import load_settings
from devices.errors import DeviceError, UsageError
from devices.virtual.faults import Fault
from devices.virtual.server import serve
from tasks.records import now
from tasks.reports.junit import write_junit
from tasks.runs import read_run
from tasks.verdicts import worst
from tests.farm_rig import finish, sales, start, till, till_phones, write_sale, write_sales
from tests.tasks.history.made_up import record


@pytest.fixture
def phones():
    return till_phones(3)


@pytest.fixture
def address(phones):
    with serve(*phones) as address:
        yield address


@pytest.fixture
def farm(address, project):
    """Plays the project's flows in this process. Gives the verdicts by name."""

    def play(device="all", hear=lambda update: None, settings=None, **order):
        settings = load_settings(**{"adb": str(address), "step_timeout": 1, "phone_wait": 0} | (settings or {}))
        suite, verdicts = Suite(ReplayOrder(flows=["flows"], **order), settings, project), []

        def tell(update):
            verdicts.extend(filter(None, [update.verdict]))
            hear(update)

        with open_pool(settings) as pool:
            Farm(pool, suite, pool.choose(device), tell, threading.Event()).run()
        assert len({verdict.name for verdict in verdicts}) == len(verdicts)
        return {verdict.name.removeprefix("flows/"): verdict for verdict in verdicts}

    return play


@pytest.fixture
def replay(address, command):
    return lambda *flags, **variables: command("replay", "flows", "--adb", address, *flags, **variables)


def unplug_at_sale(phone, number=1):
    def on_sale(item):
        if len(till(phone).sales) == number:
            phone.faults.add(Fault.UNPLUGGED)

    till(phone).on_sale = on_sale


def statuses(verdicts):
    return {name: verdict.status for name, verdict in verdicts.items()}


def test_flows_on_16_phones_with_3_unplugged_are_each_reported_once(command, project, home):
    names, phones = write_sales(project / "flows", 48), till_phones(16)
    for phone in phones[:3]:
        unplug_at_sale(phone, 2)
    with serve(*phones) as address:
        flags = "--adb", address, "--device", "all", "--junit", "report.xml"
        code, result, _ = command("replay", "flows", *flags, AGENT_STEP_TIMEOUT="30")

    assert (code, result["status"]) == (0, "passed")
    assert [flow["flow"] for flow in result["flows"]] == [f"flows/{name}" for name in names]
    report = etree.parse(project / "report.xml")
    assert report.xpath("//testcase/@name") == [f"flows/{name}" for name in names]
    assert not report.xpath("//failure | //error | //flakyFailure")
    cut_short = sorted(till(phone).sales[-1] for phone in phones[:3])
    assert sales(phones) == sorted(names + cut_short)
    assert sorted(flow["flow"][6:] for flow in result["flows"] if flow["attempts"][0]["cause"]) == cut_short
    # Two jobs on one phone would open a link between another's link and its sale, or overlap in time.
    assert all(till(phone).opened == till(phone).sales != [] for phone in phones)
    runs = sorted(
        map(read_run, (home / "runs").iterdir()), key=lambda run: (run.header.device.serial, run.header.started)
    )
    for earlier, later in itertools.pairwise(runs):
        assert earlier.header.device != later.header.device or earlier.ending.ended <= later.header.started


def test_a_flow_that_is_not_repeatable_is_never_started_again(farm, phones, project):
    write_sale(project / "flows/pay", "pay", "repeatable: false")
    for phone in phones:
        unplug_at_sale(phone)
    verdict = farm()["pay"]
    assert (verdict.status, verdict.cause, sales(phones)) == ("error", "device", ["pay"])
    assert "not repeatable" in verdict.reason


@pytest.mark.parametrize(("dies_at", "status"), [("clear_data", "passed"), ("start", "error")])
def test_a_launch_begins_a_flow_and_clearing_the_app_does_not(farm, phones, project, monkeypatch, dies_at, status):
    (project / "flows").mkdir()
    text = f"app: {till(phones[0]).package}\nrepeatable: false\nstart: {{reset: true}}\nsteps: [{{expect: Sell}}]"
    (project / "flows/flow.yaml").write_text(text)

    def die_once(*_, **__):
        patch.undo()
        raise DeviceError("The cable came out.")

    with monkeypatch.context() as patch:
        patch.setattr(f"devices.adb.apps.Apps.{dies_at}", die_once)
        assert statuses(farm()) == {"flows": status}


def test_a_phone_that_locks_under_a_flow_is_not_the_apps_failure(farm, phones, project):
    write_sale(project / "flows/a", "a", steps="- tap: Sell\n- expect: Sold\n")
    till(phones[0]).on_sale = lambda item: phones[0].faults.add(Fault.PIN_LOCK)
    attempts = farm("phone-01,phone-02")["a"].attempts
    assert [(attempt.status, attempt.cause) for attempt in attempts] == [("error", "device"), ("passed", None)]


@pytest.mark.parametrize("fault", [Fault.ASLEEP, Fault.SWIPE_LOCK])
def test_a_phone_that_shut_between_flows_is_woken(farm, phones, project, fault):
    names = write_sales(project / "flows", 2)
    verdicts = farm("phone-01", lambda update: update.verdict and phones[0].faults.add(fault))
    assert (statuses(verdicts), sales(phones)) == (dict.fromkeys(names, "passed"), names)


def test_flows_wait_for_phones_that_are_still_booting(farm, phones, project):
    write_sale(project / "flows/buy", "buy")
    phones[0].booted = False
    for phone in phones[1:]:
        phone.faults.add(Fault.UNPLUGGED)

    def boot(update):
        phones[0].booted |= update.kind == "phone"

    assert statuses(farm("all", boot, {"phone_wait": 60})) == {"buy": "passed"}


def test_when_every_phone_is_gone_each_flow_is_an_error(farm, phones, project):
    names = write_sales(project / "flows", 5)
    for phone in phones:
        unplug_at_sale(phone)
    assert statuses(farm()) == dict.fromkeys(names, "error")


@pytest.mark.parametrize(
    ("fact", "ill", "words"),
    [("battery", 4, "battery"), ("celsius", 51, "°C"), ("free_mb", 50, "storage"), ("booted", False, "booting")],
)
def test_an_unwell_phone_is_set_aside_and_says_why(farm, phones, project, fact, ill, words):
    names, news = write_sales(project / "flows", 3), []
    setattr(phones[0], fact, ill)
    assert statuses(farm(hear=news.append)) == dict.fromkeys(names, "passed")
    assert not till(phones[0]).opened
    assert any(update.kind == "phone" and words in update.message for update in news)


def test_a_phone_that_comes_back_works_again(farm, phones, project):
    write_sale(project / "flows/a", "a", "repeatable: false")
    write_sale(project / "flows/b", "b")
    unplug_at_sale(phones[0])

    def plug_in(update):
        if update.kind == "phone":
            phones[0].faults.clear()

    verdicts = farm("phone-01", plug_in, {"phone_wait": 60})
    assert (statuses(verdicts), till(phones[0]).sales) == ({"a": "error", "b": "passed"}, ["a", "b"])


def test_each_plays_every_flow_on_every_phone_with_its_own_values(farm, phones, project):
    write_sale(project / "flows/buy", "${account}")
    write_sale(project / "flows/in", "in")
    write_sale(project / "flows/out", "out")
    own = {"phones": {"phone-01": {"account": "ann"}, "PHONE-02": {"account": "bo"}}}
    verdicts = farm("phone-01,phone-02", settings=own, each=True, setup="flows/in", teardown="flows/out")
    assert statuses(verdicts) == {"buy [phone-01]": "passed", "buy [phone-02]": "passed"}
    assert [till(phone).sales for phone in phones] == [["in", "ann", "out"], ["in", "bo", "out"], []]


def test_each_does_not_pass_over_a_phone_that_is_away(farm, phones, project):
    write_sale(project / "flows/buy", "buy")
    phones[1].faults.add(Fault.OFFLINE)
    assert Counter(statuses(farm(each=True)).values()) == {"passed": 2, "error": 1}


def test_a_failed_set_up_is_in_the_report_and_its_phone_plays_nothing(farm, phones, project):
    write_sales(project / "flows", 2)
    write_sale(project / "in", "in")
    till(phones[0]).jammed = 9
    verdicts = farm("phone-01,phone-02", setup="in")
    assert statuses(verdicts) == {"in [phone-01]": "failed", "item-000": "passed", "item-001": "passed"}
    assert till(phones[0]).opened == ["in"]


def test_a_tear_down_that_breaks_is_in_the_report(farm, phones, project):
    write_sale(project / "flows/buy", "buy")
    write_sale(project / "out", "out", steps="- {tap: Sell, at: [500, 500], screen: s1}\n")
    (project / "out/screens").mkdir()
    (project / "out/screens/s1.jpg").write_bytes(b"damaged")
    verdicts = farm("phone-01", teardown="out")
    assert statuses(verdicts) == {"buy": "passed", "out [phone-01]": "error"}


def test_each_is_not_content_with_fewer_phones_than_the_count(replay, phones, project):
    write_sale(project / "flows/buy", "buy")
    code, result, _ = replay("--each", "-d", 4)
    assert (code, "asked for 4 phones, and has 3" in result["reason"], sales(phones)) == (3, True, [])


def test_flows_cannot_share_a_name_and_take_no_values_from_the_host(project, monkeypatch):
    write_sales(project / "flows", 2)
    with pytest.raises(UsageError, match="Two flows"):
        Suite(ReplayOrder(flows=["flows"], names={"flows": "same"}), load_settings(), project)
    monkeypatch.setenv("AGENT_PARAM_ACCOUNT", "the host's")
    suite = Suite(ReplayOrder(flows=["flows"]), load_settings(), project)
    assert suite.parameters({"account": "ann"}).expand("${account}") == "ann"


def test_a_count_uses_no_more_phones_than_that(farm, phones, project):
    names = write_sales(project / "flows", 4)
    farm("2")
    assert (sales(phones), sum(bool(till(phone).sales) for phone in phones)) == (names, 2)


def test_the_phones_server_is_restarted_between_flows_once_it_has_done_much(farm, phones, project, monkeypatch):
    monkeypatch.setattr("devices.adb.phone._SERVER_LIFE", 1)
    names = write_sales(project / "flows", 2)
    launches = []
    monkeypatch.setattr(
        phones[0], "files", type("Files", (dict,), {"__contains__": lambda *_: launches.append(1) or True})()
    )
    assert statuses(farm("phone-01")) == dict.fromkeys(names, "passed")
    assert len(launches) > 1


def test_the_longest_flow_by_history_goes_first(project, home):
    write_sale(project / "flows/many", "many", steps="- tap: Sell\n- expect: Sold\n- expect: Sold\n")
    write_sale(project / "flows/slow", "slow")
    suite = Suite(ReplayOrder(flows=["flows"]), load_settings(), project)
    assert longest_first(suite, home) == ["flows/many", "flows/slow"]
    record(home, flow="flows/slow", started=now() - timedelta(minutes=5))
    assert longest_first(suite, home) == ["flows/slow", "flows/many"]


def test_a_failure_is_retried_only_on_request_and_is_then_flaky(replay, phones, project):
    write_sale(project / "flows/buy", "buy")
    till(phones[0]).jammed = 2
    code, result, _ = replay("-d", "phone-01", "--junit", "out/report.xml")
    assert (code, len(result["flows"][0]["attempts"])) == (1, 1)
    report = etree.parse(project / "out/report.xml")
    assert (report.xpath("//testsuite/@failures"), report.xpath("//testsuite/@errors")) == (["1"], ["0"])
    attached = [line[13:-2] for line in report.findtext(".//system-out").splitlines() if line.startswith("[[ATT")]
    assert [(project / file).suffix for file in attached if (project / file).exists()] == [".jpg", ".txt"]

    code, result, _ = replay("-d", "phone-01", "--retries", 1, "--junit", "out/report.xml")
    assert (code, result["flows"][0]["status"]) == (0, "flaky")
    assert [element.tag for element in etree.parse(project / "out/report.xml").xpath("//*[@message]")] == [
        "flakyFailure"
    ]


def test_tags_shards_and_failures_choose_the_flows(replay, phones, project):
    for name in "abcde":
        write_sale(project / "flows" / name, name, "tags: [Smoke]" if name != "c" else "params: {needed: }")
    till(phones[0]).jammed = 1

    def played(*flags):
        return [flow["flow"][6:] for flow in replay("-d", "phone-01", "--tag", "smoke", *flags)[1]["flows"]]

    assert (played("--shard", "1/2"), played("--shard", "2/2")) == (["a", "d"], ["b", "e"])
    assert (played("--failed"), played("--failed")) == (["a"], [])
    assert sales(phones) == list("abde")


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--shard", "0/2"], 2, "1/N to N/N"),
        (["--shard", "2/2"], 2, "has no flow"),
        (["--tag", "smoke"], 2, "No flow has the tag"),
        (["--failed"], 2, "no earlier replay"),
        (["--reinstall"], 2, "--install APK"),
        (["--device", "all", "--junit", "report.xml"], 3, "No phone is attached"),
    ],
)
def test_finding_no_flow_or_no_phone_is_an_error(replay, phones, project, flags, code, words):
    write_sale(project / "flows/buy", "buy")
    for phone in phones:
        phone.faults.add(Fault.UNPLUGGED)
    exit_code, result, progress = replay(*flags)
    assert (exit_code, result["status"]) == (code, "error")
    assert words in progress and words in result["reason"]
    if code == 3:
        assert etree.parse(project / "report.xml").xpath("//error/@type") == ["device"]


def test_heals_are_listed_and_fail_on_request(command, project):
    task = "open Shop, tap Add next to Cocoa, tap Cart and tap Checkout"
    assert command("run", "-d", "demo", task, "--save", "flows/buy")[0] == 0
    flags = "--each", "--fail-on-heal", "--junit", "report.xml"
    code, result, _ = command("replay", "flows", "-d", "demo,demo-v2", *flags)
    assert (code, [flow["status"] for flow in result["flows"]]) == (1, ["passed", "failed"])
    old, new = etree.parse(project / "report.xml").xpath("//testcase")
    assert not old.xpath(".//property[@name='heal']") and "Cart" in " ".join(
        new.xpath(".//property[@name='heal']/@value")
    )


@pytest.mark.parametrize(("error", "code", "kind"), [(KeyboardInterrupt, 130, "cancelled"), (KeyError, 3, "internal")])
def test_a_replay_that_breaks_after_its_last_flow_is_not_green(address, project, home, error, code, kind):
    write_sale(project / "flows/buy", "buy")
    suite = Suite(ReplayOrder(flows=["flows"], device="phone-01"), load_settings(adb=str(address)), project)

    def show(update):
        if update.verdict:
            raise error

    console = SimpleNamespace(interrupted=lambda: False)  # with one, the flow plays on this thread
    verdicts = dispatch.replay(suite, show, None, console)
    write_junit(project / "report.xml", verdicts, {}, home, now())
    assert (worst(verdicts).exit_code, verdicts[0].status) == (code, "passed")
    assert etree.parse(project / "report.xml").xpath("//error/@type") == [kind]


def test_no_older_pass_stands_while_a_replay_could_be_killed(replay, phones, project):
    write_sale(project / "flows/buy", "buy")
    seen, suite = [], Suite(ReplayOrder(flows=["flows"]), load_settings(), project)
    till(phones[0]).on_sale = lambda item: seen.append(choose_failed(suite, ["flows/buy"])[0])
    assert replay("-d", "phone-01")[0] == replay("-d", "phone-01")[0] == 0
    assert (seen, choose_failed(suite, ["flows/buy"])[0]) == ([["flows/buy"]] * 2, [])


def test_an_old_report_goes_even_when_the_settings_are_bad_and_only_a_file_does(replay, project):
    (project / "report.xml").write_text("<testsuites/>")
    assert (replay("--junit", "report.xml", AGENT_TIMEOUT="soon")[0], list(project.iterdir())) == (2, [])
    os.mkfifo(project / "pipe")
    assert "not a plain file" in replay("--junit", "pipe")[2] and (project / "pipe").is_fifo()


def test_a_replay_that_is_stopped_still_reports_every_flow(address, phones, project):
    for name in "abcd":
        write_sale(project / "flows" / name, name, steps="- tap: Sell\n- wait: 300\n")
    sold = threading.Event()
    for phone in phones:
        till(phone).on_sale = lambda item: sold.set()
    process = start(project, "replay", "flows", "--adb", address, "-d", "all", "--junit", "report.xml", "--json")
    assert sold.wait(120)
    process.send_signal(signal.SIGTERM)
    code, result, _ = finish(process)
    assert (code, [flow["status"] for flow in result["flows"]]) == (130, ["cancelled"] * 4), json.dumps(result)
    assert etree.parse(project / "report.xml").xpath("//testsuite/@errors") == ["4"]
    assert all(phone.settings["system screen_off_timeout"] == "30000" for phone in phones)
