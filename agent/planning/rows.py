"""Find the row that a request names, and do to it what is asked."""

from __future__ import annotations

import re

import numpy as np

from agent.exploration.evidence import headings, way_here
from agent.exploration.goal import Words
from agent.exploration.safe_to_tap import is_option
from agent.exploration.views import heading_of, view_of
from agent.exploration.walker import ByKey
from agent.interaction import controls as work
from agent.interaction.checks import checking, screen_says
from agent.language import instructions as say
from agent.moves import Move, Script, step_or_fail
from agent.planning.cards import on_its_card
from agent.planning.form_values import control_named, fields_of
from agent.session import Session
from devices.actions import Back
from devices.errors import TaskFailed
from devices.geometry import Box
from devices.screen import Screen
from devices.scrolling import centring_swipe
from grounding.perception.candidates import side_by_side
from grounding.perception.controls import Control, Controls
from grounding.text.sensitive import purpose_of
from grounding.text.vocabulary import FILLERS, Term, terms
from grounding.text.words import find_phrase

REMOVING = ("delete", "remove", "archive")
LIST_JOINT = r",? and |, |、|和"
# What the control for an action may say or show, the likeliest first.
_CONTROLS = {
    "delete": ("delete", "remove"),
    "remove": ("remove", "delete"),
    "favourite": ("favourite", "heart", "star", "bookmark"),
    "like": ("like", "heart"),
    "star": ("star", "favourite"),
    "add to cart": ("add to cart", "cart", "add"),
    "add to basket": ("add to basket", "add to cart", "add"),
    "add to bag": ("add to bag", "add to cart", "add"),
    "rename": ("rename", "重命名", "edit"),
    "forward": ("forward", "转发"),
    "pin": ("pin", "置顶"),
    "unpin": ("unpin", "取消置顶"),
}
_MARKS = ("favourite", "like", "star", "bookmark")  # a second tap takes these back
_MESSAGES = "email e-mail mail message 邮件 消息"
_TEXTS_OF_A_MESSAGE = 3  # its sender, its subject and its first words
_ANY_ROW = "item row entry one thing called named titled sent by 这条 那条 这首 那首 这篇 那篇 条 首 篇 封 叫 名为"
# These may name a row's kind, or a part of it, as in "the Fern reminder". Before a removal the screen has to say them.
_KINDS = f"""
    {_ANY_ROW} message email mail note contact song track album playlist product file photo video post event task todo
    user person reminder alarm trip booking order recipe article list 歌 歌曲 笔记 邮件 消息 联系人 商品 文件 任务
    """
# Collections that only refer to a thing. Taking it out of one must not delete the thing itself.
_OUT_OF = re.compile(
    r"\bfrom (?:the |my )?(?:.+ )?(favou?rites|bookmarks|likes|saved|queue|playlist|album|group|(?:wish|watch) ?list)$"
    r"|(收藏|书签|歌单|播放列表|相册|分组)",
    re.IGNORECASE,
)
_UNLIKELY = -2.5  # log odds that an icon shows an action
_INK = 60  # of 255, between a glyph and its background
_LOWEST_ROW = 850  # a row below this may be cut off


def rows_named(controls: Controls, trail: list[Control], words: str, action: str = "") -> list[Control]:
    """Return the rows one of whose texts is in the words, if the row and its screen account for the other words."""
    around = [*headings(controls, trail), *way_here(controls, trail)]
    kinds, lengths = _ANY_ROW if action in REMOVING else _KINDS, {}
    for item in controls.items:
        names = [*item.texts, *re.findall(r"(?<!\S)@\w+", item.label)]  # a handle is as good as a whole text
        spans = [span for text in names if len(text) > 1 for span in find_phrase(words, text)]
        if item.role in ("link", "text", "toggle") and spans and not item.is_button:
            name = max((text for text in names if find_phrase(words, text)), key=len)
            rest = re.sub(re.escape(name), " ", words, count=1, flags=re.IGNORECASE)
            # "Fern's photo" is a part of Fern, unless the screen is one of photos.
            owns = re.search(
                rf"\bof (?:the |my )?{re.escape(name)}|{re.escape(name)}(?:['’]s|的)", words, re.IGNORECASE
            )
            may_be = ["" if owns else kinds, _MESSAGES * (len(item.texts) >= _TEXTS_OF_A_MESSAGE)]
            # In "Porto and Milan", Porto is another row, though a plain text above Milan may pass for its heading.
            may_be.append("" if re.search(LIST_JOINT, rest) else heading_of(item, controls))
            if all(Words(term.text).share_in(*item.texts, *around, *may_be) == 1 for term in _telling(rest)):
                lengths[item] = len(name)
    best = [item for item, length in lengths.items() if length == max(lengths.values())]
    # A page's title or tab is its row only where nothing else is.
    listed = [item for item in best if item.label not in (*controls.titles, *controls.tabs)]
    return _one_a_line(listed or [item for item in best if item.role == "text"])


def act_on(session: Session, request: say.ActOn, rows: list[Control]) -> Script[str]:
    """Use the row's own control for the action, or else the one in its menu or on its page."""
    if len(rows) > 1:
        raise TaskFailed(f"{len(rows)} rows fit {request.row}, so nothing was tapped. Say more of the one you mean.")
    row, action = rows[0], request.action
    if row.box.y2 > _LOWEST_ROW and row.nodes and (swipe := centring_swipe(session.screen, row.nodes[0])):
        yield Move(swipe, f'Show all of "{row.label}".')
        row = _view(session).item(row.key) or row
    is_its_page = row.label in _view(session).titles
    control = _on_its_page(session, request, row) if is_its_page else _in_the_row(session, row, action)
    opened_its_page = False
    if control is None and not is_its_page:
        menu = _in_the_row(session, row, "more options")
        if menu or (row.role == "link" and not is_option(row, _view(session), None)):
            yield from _tap(session, menu or row, row, f"Look for a way to {action}.")
            control, opened_its_page = _on_its_page(session, request, row), not menu
    if control is None and action == "reply" and opened_its_page and len(fields_of(_view(session))) == 1:
        return f'the chat with "{row.label}" is open'
    if control is None:
        raise TaskFailed(f'"{row.label}" was found, but no control to {action} it. {screen_says(session)}')
    if request.only_taps or request.form:
        return (yield from _tap(session, control, row, "The task asks for this."))
    if action.removeprefix("un") in _MARKS and action not in _MARKS and not _says(control, action):
        return (yield from _unmark(session, control, row))
    if action in _MARKS and _is_marked(session, control):
        return f'"{row.label}" has its mark already'
    yield from _tap(session, control, row, "The task asks for this.")
    yield from confirm_question(session, action)
    if action not in REMOVING:
        if _dialog(session):
            raise TaskFailed(f"The app asks for more than the task says. {screen_says(session)}")
        if action in _MARKS and control.role == "toggle":
            yield from _check_marked(session, control, row)
        return f'the screen answered the tap on "{control.label}" for "{row.label}"'
    if opened_its_page and row.label in _view(session).titles:
        yield Move(Back(), "See that it has left the list.")

    def check_gone(_: Screen) -> str | None:
        is_there = any(item.label == row.label and item.role == row.role for item in _view(session).items)
        return f'"{row.label}" is still there.' if is_there or _dialog(session) else None

    yield from step_or_fail(checking(check_gone, row.label, f'expect not "{row.label}"'))
    return f'"{row.label}" is gone'


def _check_marked(session: Session, control: Control, row: Control) -> Script[None]:
    """Fail if a star that tells its state is still off, beside its row. The row may have moved to the top."""

    def check(_: Screen) -> str | None:
        view = _view(session)
        now = next((item for item in view.items if (item.label, item.role) == (row.label, row.role)), None)
        marks = [item for item in view.items if item.role == "toggle" and item.label == control.label]
        is_off = any(now and side_by_side(mark.box, now.box) and mark.is_on is False for mark in marks)
        return f'"{row.label}" did not get the mark. {screen_says(session)}' if is_off else None

    if check(session.screen):
        yield from step_or_fail(checking(check, row.label))


def _unmark(session: Session, control: Control, row: Control) -> Script[str]:
    """Take a star or a heart back. The same tap sets one, so it has to be seen to be on, and then off."""
    if not _is_marked(session, control):
        is_off = control.role == "toggle" or not (control.texts or _is_filled(session.screen, control))
        if not is_off:
            raise TaskFailed(f'"{row.label}" does not show whether it has the mark, so nothing was tapped.')
        return f'"{row.label}" has no mark'
    yield from _tap(session, control, row, "The task asks for this.")
    now = _view(session).item(control.key)
    if _dialog(session) or (now and _view(session).item(row.key) and _is_marked(session, now)):
        raise TaskFailed(f'"{row.label}" still has its mark. {screen_says(session)}')
    return f'"{row.label}" has lost its mark'


def confirm_question(session: Session, action: str) -> Script[None]:
    """Say yes if a dialog now asks whether to do the action. Any other dialog fails the request."""
    if not (dialog := _dialog(session)):
        return
    inside = [item for item in _view(session).items if item.texts and dialog.contains(item.box.center)]
    buttons = [item for item in inside if item.role == "link"]
    if not any(item.label.endswith(("?", "？")) for item in inside):
        return
    question = " ".join(item.label for item in inside if item.role == "text")
    ways = _CONTROLS.get(action, (action,))
    is_about_it = any(Words(way).are_all_in(question) for way in ways)
    yes = [item for item in buttons if any(_says(item, way) for way in ways)]
    yes = yes or [item for item in buttons if is_about_it and purpose_of(item.label) == "agree"]
    if len(yes) != 1:
        raise TaskFailed(f"The app asks something that the task does not answer. {screen_says(session)}")
    yield from work.tap(session, ByKey(yes[0].label, yes[0].key), "Confirm what the task asks for.")


def _in_the_row(session: Session, row: Control, action: str) -> Control | None:
    beside = [i for i in _view(session).items if i.key != row.key and row.box.y1 <= i.box.center.y <= row.box.y2]
    control = _control_for(session, action, beside, f' next to "{row.label}"')
    if control or action in REMOVING:
        return control
    card = on_its_card(_view(session), row)
    captioned = control_named(action, [item for item in card if len(item.texts) > 1])  # as in "Phone: 555 0100"
    return _control_for(session, action, card, "") or captioned


def _on_its_page(session: Session, request: say.ActOn, row: Control) -> Control | None:
    """Return the control for a request in a row's menu or on its page, where Delete is about the thing itself."""
    out_of = _OUT_OF.search(request.row.replace(row.label, "")) if request.action in REMOVING else None
    if not out_of:
        return _on_the_page(session, request.action)
    return _only_saying(session, f"remove from {out_of[1] or out_of[2]}") or _only_saying(session, "remove")


def _on_the_page(session: Session, action: str) -> Control | None:
    return _control_for(session, action, [item for item in _view(session).items if not _is_repeated(session, item)], "")


def _only_saying(session: Session, words: str) -> Control | None:
    saying = [item for item in _view(session).items if item.role == "link" and item.texts and _says(item, words)]
    saying = [
        item for item in saying if not re.search("(?i)delete|删", item.label)
    ]  # its synonym, but not the same here
    return saying[0] if len(saying) == 1 else None


def _control_for(session: Session, action: str, items: list[Control], where: str) -> Control | None:
    """Return the one control that says the action, or else the icon that the grounder takes for it."""
    # A web page's menu may list its items as mere texts.
    in_a_menu = _view(session).in_pop_up and not any(item.role == "link" and item.texts for item in items)
    items = [item for item in items if (item.takes_taps and item.role in ("link", "toggle")) or in_a_menu]
    mark = action.removeprefix("un")
    ways = (
        (action, *_CONTROLS.get(mark, (mark,)))
        if mark != action and mark in _MARKS
        else _CONTROLS.get(action, (action,))
    )
    for way in ways:
        if len(saying := [item for item in items if item.texts and _says(item, way)]) == 1:
            return saying[0]
    icons = [item for item in items if not any(part.text for part in item.parts)]
    if action in REMOVING and any(item.icon == "add" for item in icons):
        icons = [item for item in icons if item.icon not in ("minus", "add")]  # they count, and remove nothing
    for way in filter(str.isascii, ways if icons else ()):
        odds = session.grounder.likeness(session.screen, way, [item.parts[0] for item in icons])
        if len(likely := [item for item in icons if odds[item.parts[0]] > 0]) == 1:
            return likely[0]
        # By its place alone, the only icon near a row would do for any action.
        match = session.find(f"the {way} icon{where}").match
        hit = [item for item in icons if match and item.box.contains(match.point) and odds[item.parts[0]] > _UNLIKELY]
        if hit:
            return min(hit, key=lambda item: item.box.area)
    return None


def _says(item: Control, action: str) -> bool:
    """Whether a label names the action and nothing more, other than the kind of row: "Delete note", "Share song"."""
    is_all_of_it = all(Words(term.text).share_in(item.label) == 1 for term in _telling(action))
    return is_all_of_it and all(Words(term.text).share_in(action, _KINDS) == 1 for term in _telling(item.label))


def _is_marked(session: Session, control: Control) -> bool:
    """Whether a star or heart is on: by its state, or by being filled where those of other rows are outlines."""
    if control.is_on or control.texts:
        return bool(control.is_on)
    alike = [item for item in _view(session).items if not item.texts and item.box.x1 == control.box.x1]
    return _is_filled(session.screen, control) and not all(_is_filled(session.screen, item) for item in alike)


def _is_filled(screen: Screen, icon: Control) -> bool:
    if (pixels := screen.crop(icon.box)) is None:
        return False
    height, width = pixels.shape[:2]
    return bool(np.abs(pixels[height // 2, width // 2].astype(int) - pixels[height // 2, 0]).max() > _INK)


def _is_repeated(session: Session, item: Control) -> bool:
    """Whether other rows have such a control too, so that it belongs to a row and not to the page."""
    twins = (other for other in _view(session).items if (other.label, other.box.x1) == (item.label, item.box.x1))
    return len({twin.box.y1 for twin in twins if twin.role == item.role}) > 1


def _one_a_line(items: list[Control]) -> list[Control]:
    """Keep the largest of the controls that lie on one line, such as a checkbox and its label."""
    kept: list[Control] = []
    for item in sorted(items, key=lambda item: -item.box.area):
        if not any(other.box.y1 <= item.box.center.y <= other.box.y2 for other in kept):
            kept.append(item)
    return kept


def _tap(session: Session, control: Control, row: Control, why: str) -> Script[str]:
    is_beside = control.key != row.key and row.box.y1 <= control.box.center.y <= row.box.y2
    is_beside = is_beside and row.label not in _view(session).titles and not _dialog(session)
    name = f"{control.label} next to {row.label}" if is_beside else control.label
    return work.tap(session, ByKey(name, control.key), why)


def _telling(text: str) -> list[Term]:
    """The terms of a text. Unlike `terms`, it gives none for a text of fillers alone."""
    return [term for term in terms(text) if term.text not in FILLERS and term.text not in ("the", "a", "an", "my")]


def _view(session: Session) -> Controls:
    return view_of(session.grounder.screen_model(session.screen))


def _dialog(session: Session) -> Box | None:
    return session.grounder.screen_model(session.screen).dialog()
