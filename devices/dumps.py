"""Parse a hierarchy dump into an XML document, including the malformed dumps that phones send."""

from __future__ import annotations

import re
import sys

from lxml import etree

from devices.errors import UsageError
from devices.text import decoded, with_pairs_joined

LARGEST_XML_MB = 20
_MOST_ELEMENTS = 10_000
_DEEPEST = 250
_ROOT = re.compile(r"<hierarchy|<[\w.]+\s[^<]*bounds=")
_AMPERSAND = re.compile(r"&(?:#(?P<decimal>\d{1,7});|#x(?P<hex>[0-9a-fA-F]{1,6});|(?!(?:amp|lt|gt|quot|apos);))")
UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_xml(xml: bytes) -> etree._Element:
    """Parse a dump leniently. Whatever precedes the root element is dropped, so no entity is ever declared."""
    if len(xml) > LARGEST_XML_MB * 10**6 or xml.count(b"<") > 4 * _MOST_ELEMENTS:
        raise _too_large()
    text = decoded(xml, "The hierarchy")
    if text.startswith(("{", '"')):
        raise UsageError("The hierarchy is JSON, not XML. Save the XML that it holds on its own.")
    if text.count("<hierarchy") > 1:
        raise UsageError("The hierarchy holds several dumps. Keep one a file.")
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, huge_tree=True)
    root = _ROOT.search(text)
    document = etree.fromstring(_repair_escapes(text[root.start() :]).encode(), parser) if root else None
    if document is None:
        raise UsageError("The hierarchy is not XML with views in it. Give the XML that uiautomator dumps.")
    if document.xpath(f"count(.//*) > {_MOST_ELEMENTS} or {'*/' * _DEEPEST}*"):
        raise _too_large()
    return document


def node_elements(document: etree._Element) -> list[etree._Element]:
    """Return the elements that stand for views, in the order of `Node.number`."""
    return [element for element in document.iter() if element.tag == "node" or _has_bounds(element)]


def _has_bounds(element: etree._Element) -> bool:
    # Appium names each element after its class instead of `node`.
    return isinstance(element.tag, str) and element.tag != "hierarchy" and "bounds" in element.attrib


def _repair_escapes(text: str) -> str:
    """Escape each bare `&` and join surrogate pairs. libxml2 would drop the first and corrupt the second."""

    def repair(found: re.Match[str]) -> str:
        if not (found["hex"] or found["decimal"]):
            return "&amp;"
        code = int(found["hex"], 16) if found["hex"] else int(found["decimal"])
        if 0xD800 <= code <= 0xDFFF:
            return chr(code)
        return "." if code > sys.maxunicode or UNWRITABLE.match(chr(code)) else found[0]

    repaired = _AMPERSAND.sub(repair, text)
    return text if repaired == text else with_pairs_joined(repaired)


def _too_large() -> UsageError:
    limits = f"{LARGEST_XML_MB} MB, {_MOST_ELEMENTS:,} nodes or {_DEEPEST} levels"
    return UsageError(f"The hierarchy is over the limit of {limits}. Give the dump of one screen.")
