"""What is always true of a description's words, whatever the ranker makes of the rest."""

from __future__ import annotations

import re

import numpy as np

from grounding.description.model import Description
from grounding.ranking.features import Features
from grounding.ranking.features.meaning import Meanings
from grounding.ranking.features.words import CLAUSE_END, share_explained, terms_of
from grounding.ranking.layout import Flags, Numbers
from grounding.ranking.scene import Scene, Source
from grounding.text.comparison import NEAR, SYNONYM, agreement, contradicts
from grounding.text.dates import has_date
from grounding.text.sensitive import action_of, is_readable, purposes
from grounding.text.vocabulary import terms
from grounding.text.words import has_han, holds_phrase, words

_LIKELY = 0.5
_SAME_MEANING = 0.8
_SURELY_ACTS = 0.8
_VALUE = re.compile(r"\d:\d\d|[$€£¥￥₹₩₽#] ?\d|\d ?[%€元]|\d[.,]\d\d\b|\d{4}|\b[A-Z]{1,3}-?\d+\b|\b\d+[A-Z]\b")
_CODE = re.compile(r"[\w.+-]+@[\w.-]*\w|\b\d+[a-z]\b|\b[a-z]\d+\b")
_UNDOING = {"clear", "delete", "remove", "sign out", "cancel", "uninstall", "unsubscribe", "unfollow", "refund"}
_ACCOUNTS = {"google", "facebook", "twitter", "apple", "wechat", "weibo", "alipay"}


def ruled_out(asked: Description, scene: Scene, by_text: Numbers, meanings: Meanings, features: Features) -> Flags:
    """Flag the candidates that contradict the description, or lack what it requires them to say."""
    is_foreign = np.array([has_han(text) != has_han(asked.phrase) for text in scene.texts], bool)
    is_translated = scene.best(meanings.closeness * is_foreign, "label") >= _SAME_MEANING
    is_drawn = meanings.icon >= _LIKELY
    by_term = np.maximum(scene.best(by_text, "label", "id", "caption", "control"), meanings.icon_by_term >= _LIKELY)
    by_term[is_translated] = 1
    on_screen = np.maximum(by_term, np.maximum(by_text.max(axis=0, initial=0), _in_package(asked, scene)))
    on_screen[scene.best(meanings.related_terms * is_foreign[:, None], "label") >= NEAR] = 1
    by_term[is_drawn] = 1  # only now, since a download icon does not put Zagreb on the screen
    is_toggle = np.asarray(features["is_toggle"], bool)  # a switch both does and undoes
    is_field = np.asarray(features["is_field"], bool)
    refused = _is_opposed(asked, scene, by_text, meanings) & ~is_drawn & ~(is_toggle & asked.purpose)
    refused |= (by_term[:, _required_verb(asked)] < NEAR).any(axis=1) & ~is_toggle
    refused |= _names_another(asked, scene, by_text, by_term)
    refused |= _acts_unasked(asked, scene) & ~(is_drawn | is_translated | is_toggle | is_field)
    refused |= _names_a_variant(asked, scene) & ~is_drawn & (not _is_a_value(asked.phrase))
    if _VALUE.search(asked.phrase) and not asked.purpose:  # a time or a price picks out its row
        refused |= np.asarray(features["numbers_found"]) < SYNONYM
    if asked.role not in ("picture", "logo"):  # nothing reads what those show
        refused |= (on_screen[:, terms_of(asked, asked.names) + _named_accounts(asked)] < SYNONYM).any(axis=1)
        refused |= (by_term[:, terms_of(asked, _spelt_out(asked))] < SYNONYM).any(axis=1)
    if asked.label and asked.bare:
        is_whole = (np.asarray(features["clause_explained"]) >= _SAME_MEANING) | is_translated | _holds(asked, scene)
        is_wordless = np.array([not (c.text or c.other_texts) for c in scene.candidates], bool)
        refused |= ~(is_whole | is_field | (is_drawn & is_wordless))
    elif asked.bare and asked.is_short and has_han(asked.phrase):  # Chinese has no capital to mark a label
        is_a_part = np.asarray(features["phrase_in_label"]) > (
            np.asarray(features["clause_explained"]) >= _SAME_MEANING
        )
        refused |= is_a_part & np.array([c.kind == "text" for c in scene.candidates], bool) & ~_holds(asked, scene)
    elif asked.bare and asked.is_short and asked.written[0].isupper():  # a sentence that may well be a label
        is_a_part = np.asarray(features["label_explained"]) >= _SAME_MEANING
        refused |= is_a_part & (np.asarray(features["words_found_nearby"]) < _SAME_MEANING)
    return np.asarray(refused)


def _spelt_out(asked: Description) -> list[str]:
    """Return the words that the target has to say. Of "the Google sign-in icon", that is only "Google"."""
    is_literal = asked.bare or asked.quoted or asked.role in ("button", "link", "toggle")
    return [asked.label] if is_literal else [word for word in asked.label.split() if not word.islower()]


def _is_opposed(asked: Description, scene: Scene, by_text: Numbers, meanings: Meanings) -> Flags:
    """Flag the opposites and other numbers. A sentence may hold a word and its opposite: "New here? Create a login"."""
    opposed = [
        (row.any() or closeness > _LIKELY)
        and (asked.is_short or bool(asked.label) or len(terms(text)) <= len(terms(asked.phrase)))
        and (contradicts(asked.phrase, text) or _has_another_code(asked.phrase, text))
        for text, row, closeness in zip(scene.texts, by_text, meanings.closeness, strict=True)
    ]
    support = by_text.sum(axis=1) + meanings.closeness
    own: tuple[Source, ...] = ("label", "caption", "control")
    return scene.best(support * opposed, *own) > scene.best(support * ~np.array(opposed, bool), *own)


def _has_another_code(phrase: str, text: str) -> bool:
    """Whether each has an address or a code, such as 12A, that the other lacks. One letter off is no typo there."""
    ours, theirs = (set(_CODE.findall(each.casefold())) for each in (phrase, text))
    return bool(ours - theirs and theirs - ours)


def _names_another(asked: Description, scene: Scene, by_text: Numbers, by_term: Numbers) -> Flags:
    """Flag what has another word in the place of one: "Alice Jones" for "alice smith".

    A purpose may put its verb in other words. One that undoes something also has to name the right row.
    """
    said, undoes = terms(asked.phrase), bool(_required_verb(asked))
    sources: tuple[Source, ...] = ("drawn", "caption", "control", "row") if undoes else ("drawn", "caption")
    refused = np.zeros(len(scene.candidates), bool)
    for text, found in zip(scene.texts, by_text, strict=True):
        shown = terms(text)
        start = len(said) - len(shown)  # a verb may come before the name
        if len(shown) <= 1 or not 0 <= start <= undoes:
            continue
        missing = np.flatnonzero(found[start:] < NEAR) + start
        if len(missing) != 1 or (asked.purpose and missing[0] == 0) or has_han(text) != has_han(asked.phrase):
            continue
        ours, theirs = said[missing[0]], shown[missing[0] - start]
        if ours.weight == theirs.weight == 1 and max(agreement(theirs.text, asked.written)) < NEAR:
            has_it = scene.best([each == text for each in scene.texts], *sources) > 0
            refused |= has_it & (by_term[:, missing[0]] < NEAR)
    return refused


def _acts_unasked(asked: Description, scene: Scene) -> Flags:
    """Flag what pays, deletes, sends or signs out, unless the description names that action or says the label."""
    named = {action_of(asked.phrase), action_of(terms(asked.phrase)[0].text)}

    def is_unasked(label: str) -> bool:
        action = action_of(label)
        if action is None or action in named or purposes(label)[action] < _SURELY_ACTS or not is_readable(label):
            return False
        starts_it = min(agreement(asked.phrase, label)) >= SYNONYM and agreement(label, asked.phrase)[0] >= NEAR
        return not starts_it and share_explained(label, asked.written) < _SAME_MEANING

    return np.array([bool(c.labels) and all(map(is_unasked, c.labels)) for c in scene.candidates], bool)


def _names_a_variant(asked: Description, scene: Scene) -> Flags:
    """Flag a label that one more word makes another thing: "Target weight" is not "Weight"."""
    *first, last = terms(asked.phrase)
    said = words(asked.phrase.casefold().removesuffix(last.text) if first and last.weight < 0.5 else asked.phrase)
    if not (asked.label or (asked.bare and asked.is_short and not asked.purpose)) or has_han(asked.phrase):
        return np.zeros(len(scene.candidates), bool)

    def is_a_variant(label: str) -> bool:
        shown = words(label)
        extra = shown[-1:] if shown[:-1] == said else shown[:1] if shown[1:] == said else ()
        if not extra or len(terms(label)) <= len(terms(" ".join(said))) or CLAUSE_END.search(label.rstrip(":：?？!！")):
            return False
        return any(t.text in extra and t.weight == 1 and not (t.is_number or t.is_action) for t in terms(label))

    names = ([*c.labels, *filter(None, [c.caption])] for c in scene.candidates)
    return np.array([any(map(is_a_variant, each)) and said not in map(words, each) for each in names], bool)


def _in_package(asked: Description, scene: Scene) -> Numbers:
    return np.array(agreement(asked.phrase, scene.screen_model.screen.package))


def _required_verb(asked: Description) -> list[int]:
    """Return the index of a purpose's verb, if it undoes something: "Account" does not serve "delete my account"."""
    leading = [(index, term) for index, term in enumerate(terms(asked.phrase)) if term.weight > 0.5][:1]
    return [index for index, term in leading if asked.purpose and (term.senses or term.near) & _UNDOING]


def _named_accounts(asked: Description) -> list[int]:
    """Return the indexes of the services that a purpose signs in with: a plain "Log in" is not "log in with google"."""
    said = terms(asked.phrase)
    signs_in = any(term.senses & {"sign in", "register"} for term in said)
    return [index for index, term in enumerate(said) if signs_in and term.senses & _ACCOUNTS]


def _is_a_value(phrase: str) -> bool:
    """Whether a phrase has a time, a price, a code or a date, which picks out a row whatever else that says."""
    return bool(_VALUE.search(phrase)) or has_date(phrase)


def _holds(asked: Description, scene: Scene) -> Flags:
    """Flag the longer labels that a bare label may still mean: a link in a sentence, or a row by its time or price."""
    phrase = asked.phrase

    def is_meant(text: str) -> bool:
        if _is_a_value(phrase):  # but "07:30" is no command, such as "Delete 07:30"
            return holds_phrase(text, phrase) and (not terms(text)[0].is_action or text.startswith(phrase))
        return len(terms(phrase)) > 1 and phrase in text and len(terms(text)) > 2 * len(terms(phrase))

    return scene.best([is_meant(text) for text in scene.texts], "label") > 0
