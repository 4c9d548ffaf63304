"""Phones with a till that notes each sale, so that tests can tell which flow really ran where."""

import json
import os
import subprocess
import sys

from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.phone import VirtualPhone

AGENT = [sys.executable, "-m", "agent"]


class Till(WidgetApp):
    package, label = "org.maker.till", "Till"

    def __init__(self):
        super().__init__()
        self.sales, self.opened = [], []
        self.on_sale = lambda item: None
        self.jammed = 0  # presses that will do nothing

    def open_link(self, link):
        self.opened.append(link.rpartition("/")[2])
        return True

    def first_page(self, page):
        page.toolbar("Till")
        page.button("Sell", self._sell)

    def _sell(self):
        if self.jammed:
            self.jammed -= 1
            return
        self.sales.append(self.opened[-1])
        self.go(self._receipt)
        self.on_sale(self.opened[-1])

    def _receipt(self, page):
        page.toolbar("Sold")
        page.band(400)  # a change near the top alone could be a ticker's, and would be watched for seconds
        page.text("Come again")


def till_phones(count, **options):
    return [VirtualPhone([Till()], serial=f"phone-{number:02}", **options) for number in range(1, count + 1)]


def till(phone):
    return phone.apps[Till.package]


def sales(phones):
    return sorted(item for phone in phones for item in till(phone).sales)


def write_sale(folder, item, head="", steps="- tap: Sell\n"):
    folder.mkdir(parents=True, exist_ok=True)
    text = f"task: Sell\napp: {Till.package}\nstart:\n  link: till://sell/{item}\n{head}\nsteps:\n{steps}"
    (folder / "flow.yaml").write_text(text, "utf-8")


def write_sales(folder, count):
    names = [f"item-{number:03}" for number in range(count)]
    for name in names:
        write_sale(folder / name, name)
    return names


def start(folder, *arguments, **environment):
    return subprocess.Popen(
        [*AGENT, *map(str, arguments)],
        cwd=folder,
        env={**os.environ, "PYTHONUTF8": "1", "AGENT_STEP_TIMEOUT": "2", **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process):
    """Its exit code, its JSON result, and its progress."""
    out, err = process.communicate(timeout=400)
    assert "Traceback" not in err, err
    return process.returncode, json.loads(out), err
