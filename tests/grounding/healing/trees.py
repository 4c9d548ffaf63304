"""Small view trees, written as a tester would sketch them, and the demo phone's screens."""

from itertools import count
from xml.sax.saxutils import quoteattr

from devices.geometry import Point, Size
from devices.screen import Screen

SIZE = Size(1000, 1000)  # so that pixels and points are the same


def view(kind, box, text="", id="", *children, desc="", **flags):
    attributes = {
        "class": f"android.widget.{kind}",
        "package": "app",
        "text": text,
        "content-desc": desc,
        "resource-id": id if ":" in id or not id else f"app:id/{id}",
        "bounds": "[{},{}][{},{}]".format(*box),
        **{name: str(value).lower() if isinstance(value, bool) else value for name, value in flags.items()},
    }
    written = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
    return f"<node {written}>{''.join(children)}</node>"


def text(label, top, id=""):
    return view("TextView", (40, top, 600, top + 40), label, id)


def button(label, top, id="", left=40):
    return view("Button", (left, top, left + 300, top + 60), label, id, clickable=True)


def icon(top, id="", left=800, desc=""):
    return view("ImageButton", (left, top, left + 60, top + 60), "", id, desc=desc, clickable=True)


def switch(label, top, on):
    return view("Switch", (40, top, 960, top + 60), label, checkable=True, checked=on, clickable=True)


def field(value, top, id="", hint="", focused=False):
    return view("EditText", (40, top, 960, top + 60), value or hint, id, hint=hint, clickable=True, focused=focused)


def rows(titles, top=200, action="Add", id="list", title_id="title"):
    items = [
        view("LinearLayout", (0, y, 1000, y + 80), "", "", text(title, y + 10, title_id),
             *([button(action, y + 10, "action", 650)] if action else []), clickable=True)
        for title, y in zip(titles, count(top, 80))
    ]  # fmt: skip
    return view("RecyclerView", (0, top, 1000, 900), "", id, *items, scrollable=True)


def page(title, *children, over=""):
    content = view("FrameLayout", (0, 0, 1000, 1000), "", "", text(title, 50), *children)
    return Screen(None, f"<hierarchy>{content}{over}</hierarchy>".encode(), SIZE)


def dialog(title, *children):
    return view("FrameLayout", (20, 300, 980, 700), "", "", text(title, 320, "android:id/alertTitle"), *children)


def at(screen, label, beside=None):
    """The middle of what shows a label, in the row of another if there are several."""
    found = [node for node in screen.nodes if label in (node.text, node.description, node.id_name)]
    if beside:
        level = at(screen, beside).y
        found.sort(key=lambda node: abs(node.box.center.y - level))
    return Point(*found[0].box.center)


def look(phone):
    return Screen(phone.front.screenshot(), phone.front.dump().encode())


def tap(phone, label, beside=None):
    screen = look(phone)
    phone.front.tap(screen.size.pixel(at(screen, label, beside)), held=False)
    return look(phone)
