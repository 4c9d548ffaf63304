import pytest

from devices.errors import UsageError
from devices.geometry import Box, Size
from devices.hierarchy import parse_hierarchy
from devices.keyboard import holds

BAR = '<node package="com.android.systemui" bounds="[0,0][1000,60]"/>'
APP = '<node package="org.app" bounds="[0,0][1000,2000]"><node text="Hi" bounds="[0,200][500,400]"/></node>'
KEYS = '<node package="com.maker.input" bounds="[0,1300][1000,2000]"/>'


def tree(body, size=None):
    return parse_hierarchy(f"<hierarchy>{body}</hierarchy>".encode(), size)


def test_windows_are_told_apart_in_any_order():
    hierarchy = tree(KEYS + BAR + APP)
    assert hierarchy.package == "org.app"
    assert hierarchy.keyboard.number == 0
    assert hierarchy.nodes[3].box == Box(0, 100, 500, 200)


def test_a_stated_size_outranks_the_windows():
    assert tree(APP, Size(1000, 4000)).nodes[1].box == Box(0, 50, 500, 100)


def test_a_dump_that_is_cut_short_keeps_what_came():
    assert [node.text for node in parse_hierarchy(f"<hierarchy>{APP}"[:-4].encode()).nodes] == ["", "Hi"]


def test_entities_are_never_resolved(tmp_path):
    (tmp_path / "private").write_text('<node text="private" bounds="[0,0][1,1]"/>')
    xml = f'<!DOCTYPE h [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]><hierarchy>&x;</hierarchy>'
    assert parse_hierarchy(xml.encode()).nodes == []


def test_text_that_is_no_xml_is_refused():
    with pytest.raises(UsageError, match="not XML"):
        parse_hierarchy(b"ERROR: could not get idle state")


@pytest.mark.parametrize(
    ("attributes", "typed", "expected"),
    [
        ('text="hi .."', "hi 😀", True),
        ('text="(555) 010-22"', "55501022", True),
        ('text="•••d" password="true"', "word", True),
        ('text="•••" password="true"', "word", False),
        ('text="Londontea"', "tea", False),
        ('text="City" hint="City"', "", True),
    ],
)
def test_reading_a_field_back(attributes, typed, expected):
    assert holds(tree(f'<node class="EditText" {attributes} bounds="[0,0][9,9]"/>').nodes[0], typed) is expected
