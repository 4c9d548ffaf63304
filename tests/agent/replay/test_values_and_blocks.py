"""Values, conditions, retries, sub-flows, rows and calls, each with a twin that has to fail."""

import json
from xml.etree import ElementTree

import pytest

from agent import Agent, UsageError
from tests.command import run_command

HOOKS = """
    import pathlib

    def create_user():
        print("created")
        return {"email": "ann@example.com", "password": "tea4two"}

    def remove_user(account):
        pathlib.Path("removed").write_text(account["email"])

    def broken():
        raise ValueError("no server")

    def hang():
        import threading
        threading.Event().wait()
    """
SIGN_IN = """
    helper: true
    params: {user: nobody}
    steps:
      - tap: Account
      - input: ${user}
        into: Email
      - input: ${password}
        into: Password
      - tap: Sign in
    """


@pytest.mark.parametrize(("rise", "passes"), [(1, True), (2, False)])
def test_a_number_is_read_and_compared(play, rise, passes):
    result = play(f"""
        - read number: {{matches: 'Items in cart: \\d+'}}
          as: before
        - tap: Add next to Cocoa
        - read number: Items in cart
          as: after
        - read: {{id: summary, next to: Cocoa}}
          as: price
        - expect: ${{price}} next to Cocoa
        - assert: after == before + {rise} and price != ''
        """)
    assert result.passed == passes, result.reason
    assert passes or "after is 1; before is 0" in result.reason


def test_a_text_with_no_number_is_not_guessed(play):
    assert "no number" in play("- read number: {text: Cocoa}\n  as: n").reason


def test_conditions_take_one_branch(play, shop):
    result = play("""
        - if: {text: Cocoa}
          then: [{tap: Add next to Cocoa}]
          else: [{tap: Add next to Honey}]
        - if: {text: Allow}
          timeout: 0.1
          then: [{tap: Allow}]
          else: [{tap: Add next to Black tea}]
        - if not: Cocoa
          then: [{tap: Add next to Honey}]
        - if true: size == 'large'
          then: [{tap: Add next to Green tea}]
        - first of:
            - {when: Victory, then: [{tap: Add next to Honey}]}
            - {when: {text: Honey}, then: [{tap: Add next to Filter coffee}]}
        """, params={"size": "large"})  # fmt: skip
    assert result.passed and shop.cart == ["Cocoa", "Black tea", "Green tea", "Filter coffee"], result.reason


def test_first_of_fails_when_nothing_shows(play):
    result = play("- first of: [{when: Victory, then: [back]}]\n  timeout: 0.1")
    assert result.reason.startswith('Line 3, first of: None of "Victory"')


def test_a_branch_may_expect_an_error(play):
    result = play("""
        - tap: Account
        - tap: Sign in
        - first of:
            - {when: Welcome, then: [{fail: nobody should get in}]}
            - {when: Wrong email or password, then: [{tap: Products}]}
        """)
    assert result.passed, result.reason


@pytest.mark.parametrize(("attempts", "passes"), [(2, True), (1, False)])
def test_retry_plays_its_steps_again(play, shop, attempts, passes):
    result = play(f"""
        - retry: [{{tap: Add next to Cocoa}}, {{expect: 'Items in cart: 2', timeout: 0.1}}]
          at most: {attempts}
        """)
    assert result.passed == passes and len(shop.cart) == attempts


def test_with_outranks_other_values_inside_the_sub_flow_only(play, put, shop):
    put("flows/sign-in/flow.yaml", SIGN_IN)
    result = play("""
        - flow: ../sign-in
          with: {user: ann}
        - assert: user == 'bob'
        """, params={"user": "bob", "password": "tea4two"})  # fmt: skip
    assert result.passed and shop.user == "ann", result.reason


def test_a_call_gives_values_and_its_secrets_are_masked(play, put, shop, home, tmp_path):
    put("hooks.py", HOOKS)
    put("flows/sign-in/flow.yaml", SIGN_IN)
    result = play("""
        steps:
          - call: hooks.create_user
            as: account
          - flow: ../sign-in
            with: {user: ${account.email}, password: ${account.password}}
          - fail: ${account.password}
        finally: [{call: hooks.broken}, {tap: Sign out}, {call: hooks.remove_user}]
        """)
    assert result.reason.startswith("Line 8, fail: ${account.password}.") and shop.user == "ann@example.com"
    assert (tmp_path / "removed").read_text() == "ann@example.com"
    assert not [file for file in home.rglob("*") if file.is_file() and b"tea4two" in file.read_bytes()]


def test_a_call_that_raises_or_hangs_fails_the_flow(play, put):
    put("hooks.py", HOOKS)
    assert (
        "ValueError at line 12 of hooks.py: no server" in play("steps: [back]\nfinally: [{call: hooks.broken}]").reason
    )
    assert "not returned after 0.2 s" in play("- call: hooks.hang\n  timeout: 0.2").reason
    put("checks.py", "def order():\n    yield\n    assert False")
    assert "yields is never run" in play("- call: checks.order").reason


def test_finally_is_played_after_a_cancel(address, put, shop):
    flow = put("flow.yaml", "app: com.example.shop\nsteps: [{wait: 30}]\nfinally: [{tap: Add next to Cocoa}]")
    with Agent(adb=str(address), on_event=lambda event: event.step and agent.cancel()) as agent:
        assert agent.replay(flow).status == "cancelled"
    assert shop.cart == ["Cocoa"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("assert: 1 +", "cannot be read"),
        ("assert: a = 1", "write =="),
        ("assert: open('x')", "can call only"),
        ("assert: later == 1", "later has no value"),
        ("read: Cocoa", "needs a name"),
        ("if: Cocoa", "needs `then:`"),
        ("call: hooks.absent", "has no function absent"),
        ("call: os.getcwd", "there is no os.py"),
    ],
)
def test_a_bad_step_is_refused_with_its_line(play, put, virtual, step, message):
    put("hooks.py", HOOKS)
    with pytest.raises(UsageError, match="line 4") as refusal:
        play(f"- back\n- {step}")
    assert message in str(refusal.value) and not virtual.received


def test_each_row_is_a_case_and_a_helper_is_none(address, put, shop, tmp_path):
    put("hooks.py", HOOKS)
    put("flows/sign-in/flow.yaml", SIGN_IN)
    put("flows/slow/flow.yaml", "tags: slow\nsteps: [fail]")
    put("flows/buy/items.csv", '\ufeffItem;Price\r\nCocoa;$7.00\r\nHoney;"$1.00"\r\n;\r\n')
    steps = "[{call: hooks.create_user}, {tap: Add next to ${item}}, {expect: ${price} next to ${item}, timeout: 0.1}]"
    put("flows/buy/flow.yaml", f"app: com.example.shop\nrows: items.csv\nsteps: {steps}")
    done = run_command("replay", "flows", "--exclude-tag", "slow", "--junit", "report.xml", "--json", "--adb", address)
    assert done.returncode == 1 and json.loads(done.stdout) and shop.cart == ["Cocoa", "Honey"], done.stderr
    cases = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    failures = {case.get("name"): case.find("failure") is not None for case in cases}
    assert failures == {"flows/buy[row 1]": False, "flows/buy[row 2]": True}
    run_command("replay", "flows/buy", "--failed", "--adb", address)
    assert shop.cart == ["Cocoa", "Honey", "Honey"]


def test_from_step_goes_on_from_the_phone_as_it_is(address, put, shop, virtual):
    put("flows/a/flow.yaml", "app: com.example.shop\nsteps: [{tap: Cart}, {expect: Your cart is empty}]")
    virtual.launch("com.example.shop")
    shop.open_link("shop://cart")
    done = run_command("replay", "flows/a", "--from-step", "2", "--adb", address)
    assert done.returncode == 0 and not virtual.received, done.stdout


def test_check_lists_every_bad_flow_without_a_phone(put):
    put("flows/sign-in/flow.yaml", SIGN_IN)
    put("flows/a/flow.yaml", "steps:\n- tapp: Cart")
    put("flows/b/flow.yaml", "steps:\n- assert: n > 1\n- read number: Coins\n  as: n")
    done = run_command("check", "flows", "--json")
    a, b, sign_in = json.loads(done.stdout)
    assert done.returncode == 2 and "line 2" in a["problem"] and "used before" in b["problem"]
    assert sign_in == {"flow": "flows/sign-in", "problem": None, "needs": ["password"]}


@pytest.mark.parametrize(("rise", "passes"), [(25, True), (20, False)])
def test_a_games_coins_are_read_by_ocr(agent, put, virtual, rise, passes):
    virtual.launch("com.example.farm")
    virtual.apps["com.example.farm"].scene = "farm"
    steps = f"""
        steps:
          - read number: {{matches: 'Coins \\d+'}}
            as: before
          - tap: {{text: Daily gift}}
          - read number: {{matches: 'Coins \\d+'}}
            as: after
          - assert: after - before == {rise}
        """
    result = agent.replay(put("flow.yaml", steps))
    assert result.passed == passes and (passes or "after is 115; before is 90" in result.reason), result.reason
