"""Which controls only navigate. Exploring taps no others."""

from __future__ import annotations

import re

from agent.exploration import lexicon
from agent.exploration.goal import Goal, Words
from grounding.perception.controls import Control, Controls
from grounding.text.comparison import contradicts
from grounding.text.dates import find_dates
from grounding.text.sensitive import acting_text, action_of, has_price, is_readable, only_navigates, purpose_of
from grounding.text.words import compact, has_letters

_OPTION_LISTS = re.compile(r"select_dialog_listview|RadioGroup|ChipGroup|NumberPicker|DatePicker|TimePicker")
_TOOLBAR = 110  # how far down a screen it reaches
_SLIVER = 12
_ROW_MENUS = ("more options", "settings")
_EITHER = re.compile(r" ?[/|] ?| or |或者?", re.IGNORECASE)
_SIGN_IN = re.compile(r"(?:sign|log) ?(?:in|up)|register|登录|注册", re.IGNORECASE)


def is_safe_to_tap(item: Control, controls: Controls, opener: Control | None, goal: Goal) -> bool:
    """Whether a tap on the control only navigates. `opener` is the control that led to this screen."""
    if item in tab_bar(controls):
        return not is_open(item, controls)
    if item.role not in ("link", "chooser") or not item.takes_taps or _labels_a_toggle(item):
        return False
    if item.box.height < _SLIVER:
        return False  # too little of it shows to tell what it is
    names = item.texts[:1] or [item.icon, item.identifier]
    if acting_text(item.texts[:1] if item.role == "chooser" else item.texts or names):
        return False
    if item.role == "chooser" or lexicon.SKIPS.search(item.label):
        return True
    if not (_reads_as_navigation(item, goal) if item.texts else _looks_like_navigation(item, goal)):
        return False
    if (
        is_option(item, controls, opener)
        or any(lexicon.GOES_BACK.search(name) for name in names)
        or item.label in controls.tabs
    ):
        return False
    if _changes(item) or _submits(item, controls):
        return False
    if _opens_a_form(item):
        return True
    if any(lexicon.MENUS.search(name) or lexicon.HUBS.search(name) for name in names) and not _is_confirming(item):
        return not lexicon.MAY_CHANGE.search(item.label) or _goal_mentions(item, goal)
    if item.in_drawer:
        return True
    may_act = any(lexicon.MAY_CHANGE.search(name) for name in names)
    if may_act and (item.row or (item.is_button and not lexicon.CREATES.match(item.label))):
        return False  # "Add" on every row acts on its row, and a "Download" button does not show the downloads
    is_nameless = not item.texts and not _is_in_the_toolbar(item)
    # A web page's sheet does not say whether it lists places, actions or choices.
    is_in_a_sheet = controls.in_pop_up and item.is_on_a_web_page
    unsure = is_in_a_sheet or may_act or is_nameless or item.is_button or not item.nodes or _is_form(controls)
    return not unsure or _goal_mentions(item, goal)


def tab_bar(controls: Controls) -> list[Control]:
    """The tabs along the bottom edge, without one that starts something. A Save or a Delete makes it a toolbar."""
    if any(_belongs_in_a_toolbar(item.label) for item in controls.bottom_bar):
        return []
    return [i for i in controls.bottom_bar if not (action_of(i.label) or lexicon.MAY_CHANGE.fullmatch(i.label))]


def is_open(tab: Control, controls: Controls) -> bool:
    return bool(tab.is_on) or compact(tab.label) in map(compact, controls.titles)


def _belongs_in_a_toolbar(label: str) -> bool:
    is_listed = any(words.fullmatch(label) for words in (lexicon.CHANGES, lexicon.GOES_BACK))
    return is_listed or action_of(label) in ("delete", "pay") or not has_letters(label)


def is_a_search_box(item: Control) -> bool:
    """Whether it is a field that is named as one for searching, so that typing into it changes nothing."""
    names = [item.identifier, *(name for node in item.nodes for name in (node.hint, node.description))]
    is_editable = any(node.editable and not node.password for node in item.nodes)
    return is_editable and any(lexicon.SEARCH.search(name) for name in [*names, *item.texts[:1]])


def is_option(item: Control, controls: Controls, opener: Control | None) -> bool:
    """Whether a tap on it would pick a value."""
    if item.widget:
        return item.widget.role == "radio"
    if item.role == "toggle":
        return not re.search("Switch|CheckBox|Toggle", " ".join(node.kind for node in item.nodes))
    if controls.segments(item) or any(inner.kind == "RadioButton" for node in item.nodes for inner in node.walk()):
        return True  # a web page's label holds its radio button, and picks it
    if item.role == "link" and _has_an_option_beside_it(item, controls):
        return True
    if item.role == "link" and controls.in_pop_up and opener and lexicon.ARRANGING.fullmatch(opener.label):
        return not (_changes(item) or lexicon.GOES_BACK.search(item.label))
    if item.role != "link" or (item.is_button and controls.in_pop_up and "Picker" not in item.ancestry):
        return False
    dropped_down = controls.in_pop_up and opener is not None and _shows_a_value(opener, controls)
    asks = (
        any(lexicon.CHOOSING.search(title) for title in controls.titles)
        and len(item.texts) == 1
        and item.box.width > 500
    )
    return dropped_down or asks or bool(_OPTION_LISTS.search(item.ancestry))


def _shows_a_value(opener: Control, choices: Controls) -> bool:
    """Whether a control showed a value. A page may run that into its label, as in "Week starts onMonday"."""
    links = (item.label for item in choices.items if item.role == "link" and item.texts)
    is_glued = any(opener.label != label and opener.label.endswith(label) for label in links)
    return opener.role == "chooser" or len(opener.texts) > 1 or is_glued


def _has_an_option_beside_it(item: Control, controls: Controls) -> bool:
    """Whether a row of a web page is in one list with a radio button, as one that draws none until it is chosen."""
    if not (item.is_on_a_web_page and item.control and item.control.parent) or item.is_button:
        return False
    group = item.control.parent
    radios = (other for other in controls.items if other.widget and other.widget.role == "radio")
    return group.kind == "ListView" and any(group.box.contains(radio.box.center) for radio in radios)


def _reads_as_navigation(item: Control, goal: Goal) -> bool:
    """Whether the label means a place, or the start of something that the goal speaks of, such as signing in."""
    known = f"{goal.words.text} {goal.reason.text}"
    if only_navigates(item.label, known):
        return not (item.is_button and any(map(has_price, item.texts)))
    if any(found[0] == item.label for found in find_dates(item.label)):  # a value, which opens its picker
        return _goal_mentions(item, goal)
    if has_price(item.label):
        return False
    if _is_the_goal(item, goal):
        return True
    # One tap cannot do both halves of "Log in / Join", so it opens a page.
    first, *others = _EITHER.split(item.label)
    label = first if others and purpose_of(first) == "begin" and not any(map(action_of, others)) else item.label
    if not is_readable(label, known):
        return False
    if item.in_drawer and purpose_of(label) == "begin":
        return True  # a drawer lists places, so its "Export" is a page
    is_a_name = not is_readable(label)  # only the goal knows the word
    may_open_a_page = purpose_of(label) in ("navigate", "begin") or lexicon.MAY_CHANGE.search(label)
    return bool(is_a_name or may_open_a_page) and (_opens_a_form(item) or _goal_mentions(item, goal))


def _looks_like_navigation(item: Control, goal: Goal) -> bool:
    """Whether an icon stands for a place or for the start of something, unlike Shuffle, Cast or the menu of a row."""
    if item.row and not _is_in_the_toolbar(item):  # most act on their row
        return item.icon in ("info", "forward", "expand") or (item.icon in _ROW_MENUS and not item.is_on_a_web_page)
    return not item.icon or bool(lexicon.LEADING_ICONS.fullmatch(item.icon)) or _goal_mentions(item, goal)


def _is_in_the_toolbar(item: Control) -> bool:
    """Whether it belongs to the bar at the top, unlike the icon of a row that has scrolled up to it."""
    return item.box.y1 < _TOOLBAR and (not item.scrolls or bool(re.search("(?i)toolbar|action_bar", item.ancestry)))


def _is_the_goal(item: Control, goal: Goal) -> bool:
    """Whether a row is called just what the place to find is called."""
    is_a_place = not (item.is_button or goal.is_state or goal.acts)
    return is_a_place and goal.words.are_all_in(item.label) and Words(item.label).are_all_in(goal.words.text)


def _labels_a_toggle(item: Control) -> bool:
    """Whether it is a web page's label around a checkbox or a switch, which a tap anywhere on it flips."""
    row = item.control
    return row is not None and item.is_on_a_web_page and any(inner.checkable for inner in row.walk())


def _changes(item: Control) -> bool:
    if item.texts:
        return (
            any(lexicon.CHANGES.search(name) for name in (item.label, *item.parts[0].names)) or item.icon == "confirm"
        )
    return any(lexicon.CHANGES.search(words) for words in (item.icon, *item.identifier.split()))


def _submits(item: Control, controls: Controls) -> bool:
    """Whether it submits a form or confirms a dialog."""
    if any(compact(item.label) == compact(title) for title in controls.titles):
        return True
    has_fields = any(other.role == "field" for other in controls.items)
    if _SIGN_IN.match(item.label):
        # "Log in" under a form for signing up leads to the other form.
        return has_fields and item.is_button and not contradicts(item.label, controls.name)
    return _is_confirming(item) or (has_fields and bool(re.match("(?i)continue|next|继续|下一步", item.label)))


def _opens_a_form(item: Control) -> bool:
    """Whether it is the plus that floats over a list, or stands in its toolbar."""
    floats = re.search(r"(?i)FloatingActionButton|\bfab", item.ancestry) or item.box.y1 < _TOOLBAR
    return item.icon == "add" and bool(floats) and not item.scrolls


def _is_form(controls: Controls) -> bool:
    """Whether the screen is a form or a panel of settings, where any tap may choose something."""
    roles = [item.role for item in controls.items]
    return sum(any(node.editable for node in item.nodes) for item in controls.items) > 1 or (
        controls.in_pop_up and ("toggle" in roles or "field" in roles) and bool(controls.titles)
    )


def _is_confirming(item: Control) -> bool:
    return any(re.fullmatch(r"button1|.*(?:positive|confirm).*", node.id_name, re.IGNORECASE) for node in item.nodes)


def _goal_mentions(item: Control, goal: Goal) -> bool:
    if item.texts and _is_the_goal(item, goal):
        return True
    if any(place.share_in(item.label) > 0.8 for place in goal.likely_places):
        return not re.match("(?i)restore|back ?up|sync|恢复|备份|同步", item.label)
    said = (goal.words.text, goal.reason.text)
    if verb := lexicon.MAY_CHANGE.search(item.label):
        return Words(Words(verb[0]).terms[0].text).share_in(*said) > 0.8
    if item.is_button and not item.shows_a_number and Words(f"{item.label} {item.row}").share_in(*said) <= 0.5:
        return False  # a button does all that it says, and "Gift wrap" is not a gift card
    own = [words for words in item.wording if words != item.row]
    return any((words.said_by(own) * words.weights).max(initial=0) >= 0.5 for words in (goal.words, goal.reason))
