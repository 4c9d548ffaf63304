"""Differences on their way through a daemon, the console and pytest."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.agent.host.test_console import MARKUP, browser, expect_pictures, page, press, visit  # noqa: F401
from tests.till import install_till, record_till


@pytest.fixture
def till(virtual, address, project):
    app = install_till(virtual)
    record_till(address, project / "pay")
    return app


def test_a_daemon_fails_on_a_change_when_asked_to(till, daemon, command):
    till.extra = "Share"
    through = {"AGENT_SERVER": daemon.url, "AGENT_TOKEN": daemon.token}
    code, result, _ = command("replay", "pay", **through)
    assert code == 0
    assert "Share" in result["flows"][0]["attempts"][0]["changes"][0]
    assert "Share" in result["flows"][0]["steps"][-2]["differences"][0]["message"]
    assert command("replay", "pay", "--fail-on-change", **through)[0] == 1


def test_pytest_lists_changes_and_fails_on_them_when_asked_to(till, address, project):
    till.extra = "Share"
    for flags, code in (([], 0), (["--agent-fail-on-change"], 1)):
        words = [sys.executable, "-m", "pytest", "--agent-adb", str(address), *flags]
        done = subprocess.run(words, cwd=project, capture_output=True, text=True)
        assert done.returncode == code, done.stdout
        assert "Share" in done.stdout.partition("changed results")[2]


def test_a_changed_result_is_shown_and_settled_in_the_console(till, page, command, daemon):  # noqa: F811
    def replay():
        return command("replay", "pay", AGENT_SERVER=daemon.url, AGENT_TOKEN=daemon.token)[0]

    till.receipt, till.extra = "$1,200.00", MARKUP
    assert replay() == 1
    visit(page, "Runs", "pay")
    card = page.get_by_role("article")
    expect_pictures(card, 2)
    expect(card).to_contain_text("$1,200.00")
    expect(card).to_contain_text(MARKUP)
    for mark in ("rect.was", "rect.failed"):
        expect(card.locator(mark).first).to_be_visible()
    expect(page.locator("#injected")).to_have_count(0)

    visit(page, "Review")
    press(card, "The new result is right")
    expect(card.locator("pre")).to_contain_text("after")
    assert replay() == 0

    till.receipt = "$7.00"
    assert replay() == 1
    page.reload()
    press(card, "It varies")
    expect(card.locator("pre")).to_contain_text("varies")
    assert replay() == 0
