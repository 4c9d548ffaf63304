"""Text as terms: the words and set phrases of user interfaces, in English and Chinese, with what they mean."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from grounding.words import has_han, stem, words

_ARTICLES = frozenset(["a", "an", "the", "my", "your", "this", "that", "our", "these"])
_FILLERS = frozenset(
    words(
        "of to for with and or in at by from via into as is are be it its i we you so if do have has want would "
        "please here there some any using use instead just can will what which how who where when "
        "的 了 个 一 这 那 把 在 和 与 或 是 吧 吗 呢 请 去 来 到 用 要 想 您 你 我 给 让 着 过 地 得 并 就 下 些 里 中 上"
    )
)
# Words that a label may gain or lose and still name the same thing.
_SLIGHT = frozenset(
    stem(word)
    for word in words(
        "go open view see get make put take look find check choose select pick enter type tap click press access "
        "button btn icon ic iv tv img layout container tab page screen item option section app now current on up "
        "查 看 进 入 选 择 点 击 按 钮 页 面 立 即 前 往"
    )
) | {"打开", "应用"}
NEGATIONS = frozenset(["not", "no", "never", "without", "不", "别", "勿", "没", "未", "无", "否"])
_LONGEST_PHRASE = 6


@dataclass(frozen=True)
class Term:
    text: str  # as written, in lower case
    key: str  # stemmed
    weight: float  # how much it says
    senses: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()  # senses that it only comes near

    @property
    def is_number(self) -> bool:
        return self.text[0].isdigit()

    @property
    def is_action(self) -> bool:
        return not self.senses.isdisjoint(_vocabulary().actions)

    @property
    def is_shape(self) -> bool:
        return not self.senses.isdisjoint(_vocabulary().shapes)

    @property
    def opposites(self) -> set[str]:
        return {other for sense in self.senses for other in _vocabulary().opposites.get(sense, ())}


@lru_cache(maxsize=8192)
def terms(text: str) -> tuple[Term, ...]:
    """The terms that carry meaning, in order. A text of nothing but small words keeps them."""
    vocabulary = _vocabulary()
    written = [word for word in words(text) if word not in _ARTICLES] or words(text)
    stems = [stem(word) for word in written]
    found = []
    start = 0
    while start < len(stems):
        ends = range(min(len(stems), start + _LONGEST_PHRASE), start, -1)
        end = next((end for end in ends if vocabulary.knows(" ".join(stems[start:end]))), start + 1)
        found.append(_term(written[start:end], " ".join(stems[start:end])))
        start = end
    return tuple([term for term in found if term.text not in _FILLERS] or found)


def in_english(text: str) -> str:
    """The text with its Chinese terms in English, as far as the vocabulary goes; the rest of them are left out."""
    if not has_han(text):
        return text
    return " ".join(min(t.senses) if t.senses else t.text for t in terms(text) if t.senses or not has_han(t.text))


def _term(written: list[str], key: str) -> Term:
    vocabulary = _vocabulary()
    text = ("" if has_han(key) else " ").join(written)
    senses, near = vocabulary.senses.get(key, set()), vocabulary.near.get(key, set())
    weight = 0.5 if has_han(text) and len(text) == 1 and not senses else 1.0
    if key in _SLIGHT or text in _SLIGHT:
        weight *= 0.2
    return Term(text, key, weight, frozenset(senses), frozenset(near))


@dataclass
class _Vocabulary:
    senses: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    near: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    opposites: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    actions: set[str] = field(default_factory=set)
    shapes: set[str] = field(default_factory=set)

    def knows(self, key: str) -> bool:
        return key in self.senses or key in self.near

    def learn(self, line: str) -> None:
        if "<>" in line:
            one, other = line.split(" <> ")
            self.opposites[one].add(other)
            self.opposites[other].add(one)
            return
        marked, _, phrases = line.partition(":")
        sense = marked.rstrip("!*")
        same, _, near = phrases.partition("|")
        for table, listed in ((self.senses, f"{sense},{same}"), (self.near, near)):
            for phrase in filter(str.strip, listed.split(",")):
                table[" ".join(map(stem, words(phrase)))].add(sense)
        if "!" in marked:
            self.actions.add(sense)
        if "*" in marked:
            self.shapes.add(sense)


@cache
def _vocabulary() -> _Vocabulary:
    vocabulary = _Vocabulary()
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            vocabulary.learn(line)
    return vocabulary
