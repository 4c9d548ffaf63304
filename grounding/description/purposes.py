"""Reading descriptions that state a purpose, such as "get a new password"."""

from __future__ import annotations

import re

from grounding.description.model import Description
from grounding.text.vocabulary import NEGATIONS, Term, terms
from grounding.text.words import words

# Everyday verbs that the interface vocabulary does not list.
_VERB = re.compile(
    r"(?:ask|become|book|bring|browse|calculate|compare|configure|contact|convert|customi[sz]e|empty|fix|give|join"
    r"|jump|keep|learn|let|listen|manage|move|navigate|read|record|recover|restore|return|say|shop|speak|switch|talk"
    r"|tell|try|turn|use|visit|watch|write) "
    r"|(?:[给把用去帮让换改找看听读写查]|我[想要]|开通|管理|联系|了解|加入|体验|调[整节]|注销|获取|浏览|使用|前往).{3}"
)
_MEANS = re.compile(r" (?:by|with|via|using) (.+)")
# Verbs that a control has to say itself: naming their object is not enough.
_UNDOING = {"clear", "delete", "sign out"}
_REQUIRED_VERBS = _UNDOING | {
    "remove",
    "cancel",
    "uninstall",
    "unsubscribe",
    "unfollow",
    "lock",
    "share",
    "print",
    "refund",
}
_SIGN_IN_METHODS = {"google", "facebook", "twitter", "apple", "wechat", "weibo", "alipay", "email", "phone", "password"}


def leads_with_a_verb(phrase: str) -> bool:
    return any(term.is_action or term.weight < 0.5 for term in terms(phrase)[:1]) or bool(_VERB.match(phrase))


def sign_in_methods(phrase: str) -> list[str]:
    """Return the services or credentials that a phrase signs in or shares with. The screen has to offer them."""
    said = terms(phrase)
    if not any(term.senses & {"sign in", "register", "share"} for term in said):
        return []
    return [term.text for term in said if term.senses & _SIGN_IN_METHODS]


def required_verb(asked: Description) -> int | None:
    """Return the index of the verb that a control has to say or show, if any.

    "Account" does not serve "delete my account", because it lacks "delete".
    """
    said = terms(asked.phrase)
    first = next((index for index, term in enumerate(said) if term.weight > 0.5), None)
    if not asked.purpose or first is None:
        return None
    verb = said[first]
    if "share" in verb.senses and re.search(r" (?:by|with|via|to|on) |[到给至]", asked.phrase):
        return None  # a share sheet lists only where to
    return first if verb.senses & _REQUIRED_VERBS or (not verb.senses and verb.near & _UNDOING) else None


def head_term(asked: Description) -> int | None:
    """Return the index of the term that the others only qualify: a purpose's verb, or a noun phrase's last shape."""
    said = terms(asked.phrase)
    strong = [index for index, term in enumerate(said) if term.weight == 1]
    if not strong or asked.label:
        return None
    first, last = said[strong[0]], said[strong[-1]]
    if manner := [index for index in strong if _is_the_manner(said[index], asked.phrase, last)]:
        return manner[0]
    if first.is_shape and re.match(r"\w+ (?:to|for|that) ", asked.phrase) and not first.is_action:
        return strong[0]  # "the arrow to scroll on"
    if last.is_shape and (not asked.purpose or "的" in asked.phrase):
        return strong[-1]
    acts = asked.purpose or asked.role in ("icon", "button")
    vague = not first.senses.isdisjoint(("enable", "disable"))
    return strong[0] if acts and first.is_action and not vague else None


def _is_the_manner(term: Term, phrase: str, last: Term) -> bool:
    """Whether the term says how a thing is done, as in "order without logging in" and "search by voice"."""
    if term.near and not NEGATIONS.isdisjoint(words(term.text)):
        return True
    means = _MEANS.search(phrase)
    is_a_tool = not term.senses.isdisjoint(("microphone", "camera"))
    return is_a_tool and (last.is_action or bool(means and term.text in means[1]))
