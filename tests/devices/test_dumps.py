import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from devices.errors import UsageError
from devices.hierarchy import parse_hierarchy, rewritten
from tests.properties import seeded, spliced

DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
XML_CHARACTERS = st.characters(min_codepoint=32, exclude_categories=["Cs"], exclude_characters="\ufffe\uffff")
texts = st.lists(XML_CHARACTERS | st.sampled_from([*"&<>\"'\n\t中😀", "&amp;", "&#0;"]), max_size=4).map("".join)
edges = st.integers(-(2**31), 2**31 - 1)
# In document order: how far to climb from the node before, a text, and bounds.
views = st.lists(st.tuples(st.integers(0, 3), texts, st.tuples(edges, edges, edges, edges)), min_size=1, max_size=5)
SAVINGS = [
    lambda xml: xml.encode(),
    lambda xml: xml.encode("utf-8-sig"),
    lambda xml: xml.encode("utf-16"),
    lambda xml: xml.encode("utf-16-be"),
    lambda xml: xml.encode("ascii", "xmlcharrefreplace"),
    lambda xml: xml.replace("><", ">\r\n\t<").encode(),
    lambda xml: xml.replace("UTF-8", "UTF-16", 1).encode(),
    lambda xml: f"{xml}UI hierchary dumped to: /dev/tty\n".encode(),
    lambda xml: f"* daemon started successfully\n{xml}".encode(),
    lambda xml: xml.replace("<node", "<android.view.View").replace("</node", "</android.view.View").encode(),
]


def dump(views):
    """The XML, and each node's text, bounds and depth."""
    path, facts = [etree.Element("hierarchy")], []
    for climb, text, bounds in views:
        del path[max(len(path) - climb, 1) :]
        facts.append((text, bounds, len(path) - 1))
        path.append(etree.SubElement(path[-1], "node", text=text, bounds="[{},{}][{},{}]".format(*bounds)))
    return DECLARATION + etree.tostring(path[0], encoding="unicode"), facts


def facts_of(xml):
    return [(node.text, node.bounds, len(list(node.ancestors()))) for node in parse_hierarchy(xml).nodes]


def saying(text, prolog=""):
    return f'{prolog}<hierarchy><node text="{text}" bounds="[0,0][9,9]"/></hierarchy>'.encode()


@seeded()
@given(views)
def test_a_tree_is_read_as_it_was_written_however_it_is_saved(views):
    xml, facts = dump(views)
    for save in SAVINGS:
        assert facts_of(save(xml)) == facts


@seeded(200)
@given(
    spliced(
        views.map(lambda views: dump(views)[0].encode()),
        st.binary(max_size=3)
        | st.sampled_from([b"<", b">", b'"', b"&", b"&#55357;", b"&#x110000;", b"<!--", b"<a:b ", b"9" * 5000]),
    )
)
def test_a_spoilt_dump_is_refused_or_is_a_tree_that_can_be_scrubbed(xml):
    try:
        hierarchy = parse_hierarchy(xml)
    except UsageError:
        return
    assert [node.number for node in hierarchy.nodes] == list(range(len(hierarchy.nodes)))
    scrubbed = rewritten(xml, {node.number: {"text": "gone"} for node in hierarchy.nodes})
    assert [node.text for node in parse_hierarchy(scrubbed).nodes] == ["gone"] * len(hierarchy.nodes)


@pytest.mark.parametrize(
    ("written", "read"), [("R&D &amp; more", "R&D & more"), ("&#55357;&#56832;", "😀"), ("a&#0;b", "a.b")]
)
def test_what_phones_escape_badly_is_mended(written, read):
    assert parse_hierarchy(saying(written)).nodes[0].text == read


@pytest.mark.parametrize("doctype", ['[<!ENTITY x "resolved">]', '[<!ENTITY % all SYSTEM "{}"> %all;]', 'SYSTEM "{}"'])
def test_no_entity_is_resolved_in_an_attribute(tmp_path, doctype):
    (tmp_path / "own.dtd").write_text('<!ENTITY x "resolved">')
    prolog = f"<!DOCTYPE hierarchy {doctype.format((tmp_path / 'own.dtd').as_uri())}>"
    assert parse_hierarchy(saying("&x;", prolog)).nodes[0].text == "&x;"


@pytest.mark.parametrize(("node", "most"), [("<node>", 250), ("<node/>", 10_000)])
def test_the_limits_of_depth_and_of_nodes(node, most):
    assert len(parse_hierarchy(f"<hierarchy>{node * most}".encode()).nodes) == most
    with pytest.raises(UsageError, match=f"over the limit of .*{most:,}"):
        parse_hierarchy(f"<hierarchy>{node * (most + 1)}".encode())


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (b"<testsuite><testcase/></testsuite>", "not XML with views"),
        (b'{"value": "<hierarchy/>"}', "is JSON"),
        (saying("a") * 2, "several dumps"),
        (saying("设置").decode().encode("gbk"), "not UTF-8 text at line 1"),
    ],
)
def test_other_files_are_named_for_what_they_are(xml, cause):
    with pytest.raises(UsageError, match=cause):
        parse_hierarchy(xml)
