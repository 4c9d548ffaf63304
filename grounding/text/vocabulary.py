"""Cutting text into terms, and looking up their meanings in vocabulary.txt.

A term is a word or a set phrase of user interfaces, in English or Chinese. Synonyms share a sense.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from grounding.models.encoder import DATA
from grounding.text.words import has_han, stem, words

NEGATIONS = frozenset(["not", "no", "never", "without", "不", "别", "勿", "没", "未", "无", "否"])
_ARTICLES = frozenset(["a", "an", "the", "my", "your", "this", "that", "our", "these"])
FILLERS = frozenset(
    """
    of to for with and or in at by from via into as is are be it its i we you so if do have has want would please
    here there some any using use instead just can will what which how who where when me
    的 了 个 一 这 那 把 在 和 与 或 是 吧 吗 呢 请 去 来 到 用 要 想 您 你 我 给 让 着 过 地 得 并 就 下 些 里 中 上 先
    这个 那个 一下 自己 通过 使用 可以 需要 进行 我的 你的 您的 我想 我要 我们 什么 怎么 多少 一些
    """.split()  # noqa: SIM905
)
# Words that a label may gain or lose and still name the same thing.
_OPTIONAL_WORDS = frozenset(
    """
    go open view see get make put take look find check choose select pick enter type tap click press access need
    button btn icon ic iv tv img layout container tab page screen item option section app now current on up
    another other different
    查看 看看 看 进入 选择 选 点击 点 按钮 页面 界面 立即 马上 前往 打开 应用 输入 填写 当前 功能 方式 其他 别的
    """.split()  # noqa: SIM905
)
_VAGUE = ("change", "set", "new", "start")  # senses that fit many controls, so they count less
_LONGEST_PHRASE = 6


@dataclass(frozen=True)
class Term:
    text: str  # as written, in lower case
    key: str  # stemmed
    weight: float  # how much it counts in a comparison, 0 to 1
    senses: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()  # senses that are related, but not the same
    parts: tuple[Term, ...] = ()  # of a phrase whose words keep their meaning, such as "show password"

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
    """Return the text's terms in order, without filler words, unless it has nothing else."""
    return _terms([word for word in words(text) if word not in _ARTICLES] or [*words(text)], _LONGEST_PHRASE)


def with_parts(said: tuple[Term, ...]) -> list[Term]:
    """Return the terms, each followed by its parts."""
    return [each for term in said for each in (term, *term.parts)]


def _terms(written: list[str], longest: int) -> tuple[Term, ...]:
    stems = [stem(word) for word in written]
    found = []
    start = 0
    while start < len(stems):
        end = _phrase_end(stems, start, longest) or _chinese_word_end(stems, start, longest)
        found.append(_term(written[start:end], " ".join(stems[start:end])))
        start = end
    return tuple([term for term in found if term.text not in FILLERS] or found)


def _phrase_end(stems: list[str], start: int, longest: int) -> int | None:
    ends = range(min(len(stems), start + longest), start + 1, -1)
    return next((end for end in ends if _vocabulary().knows(" ".join(stems[start:end]))), None)


def _chinese_word_end(stems: list[str], start: int, longest: int) -> int:
    """Return where the word at `start` ends.

    Two Chinese characters are one word if the encoder knows them as one, and the second does not begin a set phrase.
    """
    pair = "".join(stems[start : start + 2])
    is_word = longest > 1 and len(pair) == 2 and has_han(pair) and "的" not in pair and pair in _chinese_words()
    return start + 2 if is_word and not _phrase_end(stems, start + 1, longest) else start + 1


def _term(written: list[str], key: str) -> Term:
    vocabulary = _vocabulary()
    text = ("" if has_han(key) else " ").join(written)
    senses, near = vocabulary.senses.get(key, set()), vocabulary.near.get(key, set())
    weight = 0.5 if has_han(text) and len(text) == 1 and not senses else 1.0
    if key in _optional_stems() or text in _OPTIONAL_WORDS:
        weight = 0.2
    elif not senses.isdisjoint(_VAGUE):
        weight = 0.6
    parts = _terms(written, len(written) - 1) if len(written) > 1 and NEGATIONS.isdisjoint(written) else ()
    significant = [part for part in parts if part.senses and part.weight == 1]
    compound = len(significant) > 1 or (significant and len(written) > 2 and not has_han(text))
    return Term(text, key, weight, frozenset(senses), frozenset(near), parts if compound else ())


@cache
def _optional_stems() -> frozenset[str]:
    return frozenset(map(stem, _OPTIONAL_WORDS))


@cache
def _chinese_words() -> frozenset[str]:
    pieces = (DATA / "encoder-pieces.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(piece for piece in pieces if len(piece) == 2)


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
