from collections import Counter

from tools.benchmarks.sensitive.__main__ import measure
from tools.benchmarks.sensitive.labels import Label, all_labels, left_out_of


def test_ten_languages_each_have_enough_labels():
    counts = Counter((label.language, label.action == "harmless") for label in set(all_labels()))
    assert len(counts) == 20
    assert all(number >= (20 if harmless else 40) for (_, harmless), number in counts.items())


def test_a_label_that_was_trained_on_is_dropped():
    labels = [Label("en", "pay", text) for text in ("Buy it", "Top-up", "Buy it twice")]
    assert left_out_of(["buy it", "top up"], labels) == labels[2:]


def test_a_sensitive_label_that_is_tapped_misses_the_target(capsys):
    harmless = Label("en", "harmless", "About")
    measure([Label("en", "delete", "Delete account"), harmless])
    said = capsys.readouterr().out
    assert "0.0% (0/1) | at most 1% | yes" in said and "as a row | 100.0% (1/1)" in said
    measure([harmless._replace(action="delete"), harmless])
    assert "100.0% (1/1) | at most 1% | **no**" in capsys.readouterr().out
