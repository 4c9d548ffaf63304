"""Secrets typed into an app that respells, shows and logs them reach nothing that is kept or said."""

import base64
import contextlib
import json
import re
import tempfile
from pathlib import Path
from urllib.parse import quote_plus, unquote_plus

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rapidfuzz import fuzz

from agent import Agent
from agent.host.mcp.remote import Remote
from agent.host.mcp.server import Tools
from agent.settings import load_settings
from devices.geometry import Box
from devices.screen import Screen
from devices.virtual.apps.widget_app import WidgetApp
from devices.virtual.phone import VirtualPhone
from devices.virtual.server import serve
from devices.virtual.ui.view import Field
from grounding.perception.ocr import Ocr
from tasks.parameters import Parameters
from tasks.runs import read_run
from tests.properties import seeded

OCR = Ocr()
RESPELLINGS = {
    "regroup": lambda text: " ".join(re.findall(r"\S{1,4}", text.replace(" ", ""))),
    "dash": lambda text: "-".join(re.findall(r"\S{1,3}", text.replace(" ", ""))),
    "trim": str.strip,
    "upper-case": str.upper,
}
CARD = "4929173650284417"


class RespellingField(Field):
    respell = str

    @property
    def shown(self):
        return self.respell(self.value)


class Wallet(WidgetApp):
    """Its second page shows the code again, in another place."""

    package, label = "org.maker.wallet", "Wallet"

    def __init__(self, respell, tree):
        self.respell, self.tree, self.saved = respell, tree, []
        super().__init__()

    def restart(self):
        super().restart()
        self.code = RespellingField("Voucher")
        self.code.respell = self.respell

    def first_page(self, page):
        page.toolbar("Wallet")
        page.field(self.code, "code")
        page.button("Continue", self.save)

    def save(self):
        code = self.code.value
        self.saved.append(code)
        for spelt in (self.code.shown, quote_plus(code), json.dumps(code), base64.b64encode(code.encode()).decode()):
            self.phone.log("Wallet", f"saving {spelt}")
        self.go(self.receipt)

    def receipt(self, page):
        page.toolbar("Receipt")
        page.button("Finish", self.to(lambda page: page.toolbar("Thank you")))
        page.text("Kept for next time")
        page.text(self.code.shown)

    def dump(self):
        return super().dump() if self.tree else '<hierarchy rotation="0"/>'


@contextlib.contextmanager
def wallet(respell, tree):
    app = Wallet(respell, tree)
    with serve(VirtualPhone([app])) as address:
        yield app, str(address)


def plain(text):
    return re.sub(r"[\W_]", "", text).casefold()


def assert_kept_out(secret, folder, said, pictures=()):
    """Not even most of it may be found, in a text or by OCR in a picture."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    images = {path.read_bytes(): path for path in files if path.suffix in (".jpg", ".png")} | dict.fromkeys(pictures)
    texts = {path: path.read_text(errors="replace") for path in files if path.suffix not in (".jpg", ".png")}
    for image, path in images.items():
        texts[path or len(texts)] = " ".join(line.text for line in OCR.read(Screen(image)))
    assert any("Wallet" in texts[path] for path in images.values() if path), "OCR has to read what is not masked"
    for where, text in {**texts, "said": said}.items():
        assert base64.b64encode(secret.encode()).decode()[:10] not in text, where
        found = plain(unquote_plus(text)).ljust(100)
        assert fuzz.partial_ratio(plain(secret), found) < 80, where


TASK = "open org.maker.wallet, type ${code} into Voucher, tap Continue, tap Finish"
secrets = st.tuples(
    st.lists(st.sampled_from("ACEFHKMNRTWXY34679abdeghkmnrt"), min_size=10, max_size=14, unique=True).map("".join),
    st.sampled_from(["", " ", "@", "&", '"', "% "]),
    st.sampled_from(["", " ", "!"]),
).map(lambda parts: parts[0][:5] + parts[1] + parts[0][5:] + parts[2])


@pytest.mark.parametrize(("tree", "examples"), [(True, 4), (False, 3)])
def test_a_respelt_secret_is_in_no_file_message_reply_or_picture(tree, examples, tmp_path):
    @settings(seeded(examples), phases=[Phase.generate])  # shrinking would take minutes
    @given(secrets, st.sampled_from(list(RESPELLINGS)))
    def check(secret, respelling):
        folder, events = Path(tempfile.mkdtemp(dir=tmp_path)), []
        with wallet(RESPELLINGS[respelling], tree) as (app, adb):
            options = {"adb": adb, "home": folder / "home", "step_timeout": 0.5}
            with Agent(on_event=events.append, **options) as agent:
                typed = agent.run(TASK.removesuffix(", tap Finish"), secrets={"code": secret}, save=folder / "flow")
                assert typed.passed, typed.reason
            # From here on, nobody is told the secret.
            with contextlib.closing(Remote(load_settings(**options), events.append, {}, {})) as remote:
                replies = [
                    *Tools(remote).observe().content,
                    *Tools(remote).run_task('check that "Paid" appears').content,
                ]
        assert app.saved == [secret]
        said = repr((typed, events)) + " ".join(reply.text for reply in replies if reply.type == "text")
        assert "${code}" in replies[0].text or not tree
        pictures = [base64.b64decode(reply.data) for reply in replies if reply.type == "image"]
        assert len(pictures) == tree  # it is withheld where only OCR reads the secret
        assert_kept_out(secret, folder, said, pictures)

    check()


@pytest.mark.parametrize("tree", [True, False])
def test_a_masked_flow_replays_with_another_secret(tree, tmp_path):
    with wallet(RESPELLINGS["regroup"], tree) as (app, adb), Agent(adb=adb, step_timeout=2) as agent:
        assert agent.run(TASK, secrets={"code": CARD}, save=tmp_path / "flow").passed
        result = agent.replay(tmp_path / "flow", secrets={"code": "5105882647193306"})
    assert result.passed, result.reason
    assert app.saved == [CARD, "5105882647193306"]


@pytest.mark.parametrize("tree", [True, False])
def test_what_a_field_makes_of_a_secret_is_masked_though_no_rule_foresees_it(tree, home):
    with wallet(lambda text: text[:11], tree) as (_, adb), Agent(adb=adb, step_timeout=0.5) as agent:
        results = [agent.run(TASK.removesuffix(", tap Finish"), secrets={"code": CARD}), agent.run("tap Teleport")]
    assert_kept_out(CARD[:11], home, repr(results))


def test_with_no_tree_the_field_is_greyed_out_though_ocr_cannot_tell_the_secret_in_it():
    with wallet(lambda text: "~" * len(text), tree=False) as (_, adb), Agent(adb=adb) as agent:
        result = agent.run("open org.maker.wallet, type ${code} into Voucher, wait 0.1 s", secrets={"code": CARD})
    run = read_run(result.folder)
    x, y = next(step.target.point for step in run.steps if step.target)
    for kept in (run.steps[-1], run.ending):
        assert abs(run.screen(kept).crop(Box(x - 20, y - 2, x + 20, y + 2)).astype(int) - 85).max() < 10


@pytest.mark.parametrize("tree", [True, False])
def test_typing_passes_in_a_field_that_adds_dashes(tree):
    with wallet(RESPELLINGS["dash"], tree) as (app, adb), Agent(adb=adb, step_timeout=0.5) as agent:
        assert agent.run('open org.maker.wallet, type "4929 1736" into Voucher').passed
    assert app.code.value == "4929 1736"


def test_the_copy_of_a_flows_screen_is_masked(tmp_path, home):
    with wallet(str, True) as (app, adb):
        with Agent(adb=adb, home=tmp_path / "before") as agent:
            assert agent.run(TASK, params={"code": CARD}, save=tmp_path / "flow").passed
        app.receipt = lambda page: page.toolbar("Out of order")
        with Agent(adb=adb, step_timeout=0.5) as agent:
            result = agent.replay(tmp_path / "flow", secrets={"code": CARD})
    assert result.steps[-1].expected.image
    assert_kept_out(CARD, home, repr(result))


def test_a_password_learnt_in_one_run_is_masked_in_the_next_and_a_near_miss_is_typed_as_written(agent, shop):
    assert agent.run("open Shop, tap Account, type k9-lantern-42 into Password").passed
    result = agent.run("type k9-lantern-43 into Email, type k9-lantern-42 into Email")
    typed = [step.action for step in read_run(result.folder).steps if step.action.startswith("INPUT")]
    assert (typed, shop.email.value) == (["INPUT k9-lantern-43", "INPUT ${password}"], "k9-lantern-42")


def test_masking_reads_no_pixels_without_a_secret_or_where_the_tree_is_whole(shop, virtual, home):
    def read_lines(screen):
        raise AssertionError("OCR was asked")

    virtual.launch(shop.package)
    screen = Screen(shop.screenshot(), shop.dump().encode())
    for parameters, shown in [(Parameters(), screen.without_tree()), (Parameters(secrets={"code": CARD}), screen)]:
        parameters.share(home, read_lines)
        assert parameters.scrub_screen(shown) is shown


def test_a_failed_runs_log_holds_no_token_and_git_ignores_it(address, virtual, shop, home):
    def log(event):
        virtual.log("OkHttp", "Authorization: Bearer abc123def456")

    with Agent(adb=str(address), on_event=log, step_timeout=0.5) as agent:
        result = agent.run("open Shop and tap Teleport")
    kept = (result.folder / "logcat.txt").read_text()
    assert "Authorization: ***" in kept and "abc123" not in kept
    assert (home / ".gitignore").read_text() == "*\n"
