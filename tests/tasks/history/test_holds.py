import math
import time

from tasks.history.holds import held_since, hold_new_failures


def test_a_hold_lingers_after_its_block_until_its_time(home):
    with hold_new_failures(home, linger=-5):
        assert held_since(home) <= time.time()
    assert held_since(home) == math.inf
    with hold_new_failures(home, linger=600):
        pass
    assert held_since(home) <= time.time()
    assert len(list((home / "holds").iterdir())) == 1
