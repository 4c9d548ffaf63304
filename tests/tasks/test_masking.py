import base64
import html
import json
import re
import subprocess
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.errors import UsageError
from devices.keyboard import holds
from devices.screen import Screen
from tasks.home import make_home
from tasks.masking.credentials import mask_credentials
from tasks.parameters import Parameters
from tests.properties import seeded


def masked(secret, text):
    return Parameters(secrets={"s": secret}).scrub(text)


def b64(text):
    return base64.b64encode(text.encode()).decode()


def row(texts, kind="TextView", across=9):
    corners = ((n % across * 100, n // across * 100) for n in range(len(texts)))
    nodes = (
        f'<node class="{kind}" text="{text}" bounds="[{x},{y}][{x + 90},{y + 90}]"/>'
        for text, (x, y) in zip(texts, corners, strict=True)
    )
    return Screen(None, f'<hierarchy><node bounds="[0,0][1000,1000]">{"".join(nodes)}</node></hierarchy>'.encode())


ENCODINGS = [
    str.strip,
    str.upper,
    quote,
    quote_plus,
    html.escape,
    b64,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    lambda text: quote_plus(json.dumps(text)[1:-1]),
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: text.encode().hex(),
    lambda text: "-".join(text),
]


@seeded(300)
@given(st.text("aZ7 @!&<\"'\\/%+éß密😀", min_size=4, max_size=20), st.sampled_from(ENCODINGS))
def test_no_usual_encoding_hides_a_secret_from_masking(middle, encode):
    secret = f"k{middle}9 "
    assert re.fullmatch(r"sent: \$\{s\}(%20|[ +-])*;", masked(secret, f"sent: {encode(secret)};"))


@pytest.mark.parametrize(
    ("secret", "text", "expected"),
    [
        ("4111222233334444", "Card 4111 2222 3333 4444.", "Card ${s}."),
        ("4111 2222 3333 4444", "n=4111222233334444", "n=${s}"),
        ("5551234567", "+1 (555) 123-4567", "+1 (${s}"),
        ("4111222233334444", "4111 2222 333 4444", "${s}"),
        ("Tr0ub4dor&3", "Hi TrOub4dor&3!", "Hi ${s}!"),
        ("8264", "pin8264, 8 2 6 4", "pin${s}, ${s}"),
    ],
)
def test_a_regrouped_or_misread_secret_is_masked(secret, text, expected):
    assert masked(secret, text) == expected


@pytest.mark.parametrize("user", ["a", "an", "ann"])
def test_a_secret_inside_a_longer_base64_message_is_masked(user):
    assert "${s}" in masked("hunter2!x", b64(f"{user}:hunter2!x;"))


@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("1234", "$12.34 at 12:34, order 9123456, 1235"),
        ("pass", "Passed the compass"),
        ("Password1", "Password, Passwords"),
        ("passw0rd", "Password"),
        ("a...", "a cart"),
        ("10", "100 items, x10"),
        ("herein", "there in time"),
    ],
)
def test_ordinary_text_is_left_alone(secret, text):
    assert masked(secret, text) == text


@pytest.mark.parametrize("parts", [["4111", "2222", "3333", "4444"], list("8264")])
def test_a_secret_split_over_nodes_is_masked_in_each(parts):
    clean = Parameters(secrets={"s": "".join(parts)}).scrub_screen(row(["Code", *parts, "Next"]))
    assert [node.text for node in clean.nodes[1:]] == ["Code", *["${s}"] * 4, "Next"]


def test_a_keypad_is_not_taken_for_the_pin_that_its_keys_spell():
    keypad = row(list("123456789"), across=3)
    assert Parameters(secrets={"pin": "1234"}).scrub_screen(keypad) is keypad


@pytest.mark.parametrize("name", ["CARD_NUMBER", "JWT", "CVC", "USER_SSN", "IBAN", "BASIC_AUTH", "RECOVERY_CODE"])
def test_a_name_can_say_that_a_value_is_secret(name, monkeypatch):
    monkeypatch.setenv(f"AGENT_PARAM_{name}", "q7w8e9")
    assert Parameters().scrub("q7w8e9") == f"${{{name.lower()}}}"


@pytest.mark.parametrize("name", ["author", "company", "card_title", "keyword", "account", "zip_code", "japan"])
def test_other_names_do_not(name):
    assert Parameters({name: "q7w8e9"}).shareable(name) == "q7w8e9"


def test_another_runs_secret_is_masked_under_a_name_of_its_own_and_cannot_be_typed(home):
    Parameters(secrets={"password": "first-one", "pin": "8264"}).share(home)
    later = Parameters({"note": "8264"}, secrets={"password": "second-one"})
    later.share(home)
    assert later.scrub("first-one second-one 8264") == "${password1} ${password} ${pin}"
    assert later.shareable("note") is None
    with pytest.raises(UsageError, match="pin has no value"):
        later.expand("${pin}")


@pytest.mark.parametrize(
    "line",
    [
        "Authorization: Basic Zm9vOmJhcg==",
        '{"authorization":"Token Zm9vOmJhcg"}',
        "sending bearer Zm9vOmJhcg.x",
        "got eyJhbGciOiJIUzI1NiJ9.Zm9vOmJhcg.c2ln",
        "GET /cart?access_token=Zm9vOmJhcg&page=2",
        r"{\"refreshToken\": \"Zm9vOmJhcg\"}",
        "Set-Cookie: a=1; sid=Zm9vOmJhcg",
        "https://ann:Zm9vOmJhcg@example.com",
    ],
)
def test_credentials_leave_a_log_and_the_next_line_stays(line):
    clean = mask_credentials(f"{line}\nat com.example.TokenStore.read(TokenStore.java:12)")
    assert "Zm9v" not in clean
    assert clean.endswith("\nat com.example.TokenStore.read(TokenStore.java:12)")


@pytest.mark.parametrize(
    ("typed", "shown", "same"),
    [
        ("4111 2222", "4111-2222", True),
        ("555-123-4567", "(555) 123-4567", True),
        ("p@ss word ", "P@SS WORD", True),
        ("-5", "5", False),
        ("1.50", "150", False),
        ("ab-cd", "ab-c", False),
    ],
)
def test_a_field_that_only_regroups_a_text_holds_it(typed, shown, same):
    assert holds(row([shown], "EditText").nodes[1], typed) == same


def test_git_ignores_the_home_folder_but_never_a_project_given_as_home(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "notes.txt").touch()
    (tmp_path / ".agent" / "runs").mkdir(parents=True)  # from before it ignored itself
    for home in (tmp_path / ".agent", tmp_path / "new" / "home", tmp_path):
        make_home(home)
    (tmp_path / ".agent" / "runs" / "run.json").touch()
    (tmp_path / "new" / "home" / "queue").touch()
    status = subprocess.run(["git", "status", "--porcelain"], cwd=tmp_path, capture_output=True, text=True)
    assert status.stdout == "?? notes.txt\n"
