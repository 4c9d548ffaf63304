"""Telling a reworded message from one that reports another outcome."""

from __future__ import annotations

import re

from grounding.models.encoder import encoder
from grounding.models.entailment import LONGEST, Entailment
from grounding.text.errors import error_chance
from grounding.text.opposites import are_opposites
from grounding.text.values import without_values
from grounding.text.vocabulary import terms
from grounding.text.words import compact, has_han, stem, words

ENTAILED = 0.8  # how surely each message has to follow from the other; see tools/training/measure_rewording.py
_ENGLISH_SHARE = 0.65  # of the words that differ, how many the model has to know whole
_SYNONYMS = 0.8  # the encoder's cosine from which two different words count as one

# Words that a message may gain or lose and still report the same: articles, "your", "has been", "successfully".
_PADDING = frozenset(
    words(
        """
        a an the your my has have been was were is are now successfully just please
        der die das ihr ihre ihren dein deine wurde wurden ist sind erfolgreich bitte
        el la los las tu tus su sus se ha han sido fue está correctamente exitosamente
        le les l votre vos été ont est sont bien o os as seu sua seus suas foi foram
        il lo i gli tuo tua è stato stata stati sono correttamente de het je jouw uw zijn succesvol
        twój twoja twoje został została zostało zostały pomyślnie ваш ваша ваше ваши был была было были успешно
        başarıyla anda telah sudah berhasil đã được आपका आपकी आपके सफलतापूर्वक है بنجاح 您 你 的 已 了
        """
    )
)
_PADDING_PHRASE = re.compile(
    r"\b(?:con éxito|com sucesso|avec succès|con successo|của bạn|thành công)\b"
    r"|成功|已经|已經|正常に|성공적으로|เรียบร้อย"
)
# What a message may say about how far something got. The entailment model overlooks these, so they have to agree.
_STAGES = [
    re.compile(pattern)
    for pattern in (
        r"[?؟]|^(?:are you sure|do you want)",
        r"\b(?:pending|await\w*|waiting|queued?|on hold|in progress|under review|delayed|postponed|paused|requested)\b",
        r"\b(?:will|soon|later|shortly|tomorrow)\b|'ll\b",
        r"\b(?:part(?:ly|ial|ially)|some|almost|nearly|only|except|but|tentative\w*|conditional\w*|provisional\w*)\b",
        r"\b(?:cancell?ed|withdrawn|revoked|reversed|reverted|aborted|discarded|undone|voided)\b",
        r"\b(?:deleted?|removed?|erased?)\b",
        r"\b(?:delivered|arrived)\b",
        r"\bdrafts?\b",
        r"\balready\b",
        r"\bexpired\b",
        r"已|成功|完成|了",
    )
]
_FRAGMENT = re.compile(r"(?:the |your )?([a-z-]+(?: (?!and|or)[a-z-]+)?) ([a-z]+ed|sent|set|paid|complete|successful)")
_VERB_OR_PRONOUN = re.compile(r"\b(?:is|are|was|were|has|have|been|we|you|i|it|no|not|nothing|all|thanks)\b")


def judge_by_words(was: str, now: str) -> bool | None:
    """Whether two messages say the same, where their words settle it. This works in every language."""
    plain_was, plain_now = without_values(was), without_values(now)
    if compact(plain_was) == compact(plain_now) and ("?" in plain_was) == ("?" in plain_now):
        return True
    if are_opposites(plain_was, plain_now) or _stage(plain_was) != _stage(plain_now):
        return False
    ours, theirs = _content(plain_was), _content(plain_now)
    if _differ_in_tense(ours, theirs):
        return False
    if ours and len(ours) == len(theirs) and all(map(_are_synonyms, ours, theirs)):
        return True
    if _only_drops_the_subject(ours, theirs) or _only_drops_the_subject(theirs, ours):
        return True
    return False if abs(error_chance(was) - error_chance(now)) > 0.8 else None


def entailment_score(was: str, now: str, model: Entailment) -> float | None:
    """Return how surely each message follows from the other, or None if they do not differ in English words."""
    differing = [word for word in set(words(was)) ^ set(words(now)) if word.isalpha()]
    is_latin = all(map(str.isascii, differing))
    known = sum(model.token_count(word) == 1 for word in differing)
    if not is_latin or known < _ENGLISH_SHARE * len(differing) or len((was + now).encode()) > LONGEST:
        return None
    was, now = _sentence(was), _sentence(now)
    return min(model.chances(was, now).entailment, model.chances(now, was).entailment)


def _stage(message: str) -> list[bool]:
    return [pattern.search(message) is not None for pattern in _STAGES]


def _content(message: str) -> list[str]:
    """Return the message's words without its padding."""
    kept = [word for word in words(_PADDING_PHRASE.sub("", message)) if word not in _PADDING]
    said = [term.text for term in terms(" ".join(kept))]
    return said if has_han(message) and "".join(said) == "".join(kept) else kept  # Chinese words, not characters


def _differ_in_tense(ours: list[str], theirs: list[str]) -> bool:
    """Whether one message says that something was done, and the other starts with "Save" or has "saving"."""
    for done, other in ((ours, theirs), (theirs, ours)):
        verbs = {stem(word) for word in done if word.endswith("ed") and word not in other}
        is_done_too = any(re.fullmatch(r"\w+ed|complete|done|successful|sent", word) for word in other)
        unfinished = other[:1] + [word for word in other if word.endswith("ing")]
        if not is_done_too and any(stem(word) in verbs for word in unfinished if word not in done):
            return True
    return False


def _only_drops_the_subject(long: list[str], short: list[str]) -> bool:
    """Whether the two are as "File uploaded" is to "Uploaded" or "Upload complete"."""
    if len(long) != 2 or not long[1].endswith(("ed", "sent")) or not short:
        return False
    is_finished = short[1:] in (["complete"], ["completed"], ["finished"], ["successful"], ["done"])
    return short == long[1:] or (is_finished and stem(short[0]) == stem(long[1]))


def _are_synonyms(one: str, other: str) -> bool:
    if one == other:
        return True
    # Forms of one word are the closest of all to the encoder, but "gespeichert" is done and "speichern" is not.
    if one[:2] in other or other[:2] in one or one.endswith("ed") != other.endswith("ed"):
        return False
    ours, theirs = terms(one)[0], terms(other)[0]
    if ours.senses and theirs.senses:
        # "Delivery" and "shipping" name one thing, but "delivered" and "shipped" are two outcomes.
        return not ours.senses.isdisjoint(theirs.senses) and (ours.is_action or not one.endswith("ed"))
    vectors = encoder().encode([one, other])
    return float(vectors[0] @ vectors[1]) >= _SYNONYMS


def _sentence(message: str) -> str:
    """Write a message as the model's sentences were: "Order 12 placed!" becomes "The order was placed."."""
    text = without_values(message, "")
    text = " ".join(re.sub(r"^(?:are you sure|do) you want to |\bsuccessfully\b|[.!]+$", "", text).split())
    if (fragment := _FRAGMENT.fullmatch(text)) and not _VERB_OR_PRONOUN.search(text):
        text = f"the {fragment[1]} {'were' if re.search('[^s]s$', fragment[1]) else 'was'} {fragment[2]}"
    text = re.sub(r"\b(?:your|my)\b", "the", text)
    return text.capitalize() + ("" if text.endswith("?") else ".")
