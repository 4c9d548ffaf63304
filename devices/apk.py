"""What an APK says of itself."""

from __future__ import annotations

import logging
import zipfile
from pathlib import Path
from typing import IO, NamedTuple

from devices.actions import PACKAGE

_ANDROID = "{http://schemas.android.com/apk/res/android}"


class Manifest(NamedTuple):
    package: str
    version_code: int
    split: str  # empty for the base APK


def read_manifest(apk: Path | IO[bytes]) -> Manifest | None:
    """None when it cannot be read here. The phone is then the judge of the file."""
    from pyaxmlparser.axmlprinter import AXMLPrinter  # slow to import

    logging.getLogger("pyaxmlparser").setLevel(logging.CRITICAL)
    try:
        with zipfile.ZipFile(apk) as archive:
            root = AXMLPrinter(archive.read("AndroidManifest.xml")).get_xml_obj()
        version_code = int(root.attrib[f"{_ANDROID}versionCode"], 0)
        manifest = Manifest(root.attrib["package"], version_code, root.get("split", ""))
        return manifest if PACKAGE.fullmatch(manifest.package) else None  # it becomes an argument of `pm`
    except Exception:  # the parser has no error of its own, and raises whatever a damaged file leads to
        return None
