"""A secret that is also an ordinary word must not change what a saved flow means."""

import pytest

from agent import UsageError
from tasks.parameters import Parameters


def test_a_masked_check_never_follows_the_password(agent, tmp_path):
    sign_in = "open Shop, tap Account, type bob into Email, type wrong into Password"
    assert agent.run(f'{sign_in}, wait for "Wrong email" to disappear', save=tmp_path / "flow").passed
    saved = (tmp_path / "flow/flow.yaml").read_text()
    assert "wrong" not in saved.lower() and "input: ${password}" in saved
    with pytest.raises(UsageError, match=r"masked_\w+_password has no value"):
        agent.replay(tmp_path / "flow", secrets={"password": "tea4two"})


def test_a_masked_label_is_found_by_its_recording(agent, shop, tmp_path):
    assert agent.run("open Shop, tap Account, type account into Password").passed
    assert agent.run("open Shop, tap Account", save=tmp_path / "flow").passed
    assert "tap: •••" in (tmp_path / "flow/flow.yaml").read_text()
    shop.restart()
    assert agent.replay(tmp_path / "flow").passed
    assert "Password" in shop.dump()


@pytest.mark.parametrize(
    ("secret", "shown", "masked"),
    [
        ("sk-live-Hq72mRt9Kd41Xw88Ze", "Key: sk-live-Hq72mRt9Kd41Xw…", "Key: ${s}…"),
        ("sk-live-Hq72mRt9Kd41Xw88Ze", "sk-live-Hq72mRt9Kd41", "${s}"),
        ("sk-live-Hq72mRt9Kd41Xw88Ze", "...Kd41Xw88Ze", "...${s}"),
        ("83920174", "83,920,174", "${s}"),
        ("Grüße-Zx91", r"b'Gr\xc3\xbc\xc3\x9fe-Zx91'", "b'${s}'"),
        ("ann.smith@example.com", "Write to example.com", "Write to example.com"),
        ("1234", "1,234 sold", "1,234 sold"),
    ],
)
def test_parts_and_other_spellings(secret, shown, masked):
    assert Parameters(secrets={"s": secret}).scrub(shown) == masked
