"""Choose, from the APKs of an app bundle, those that one phone needs. It goes by the names that bundletool gives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from devices.errors import UsageError

_DPI = {"ldpi": 120, "mdpi": 160, "tvdpi": 213, "hdpi": 240, "xhdpi": 320, "xxhdpi": 480, "xxxhdpi": 640}
_ABI = re.compile(r"[-._](arm64_v8a|armeabi_v7a|armeabi|x86_64|x86|mips64|mips|riscv64)(?=_|$)")
_DENSITY = re.compile(rf"[-._]({'|'.join(_DPI)})(?=_|$)")
_LATER_VARIANT = re.compile(r"_\d$")


class Hardware(NamedTuple):
    abis: list[str]  # the phone's favourite first; empty when it does not tell
    dpi: int | None


def choose_splits(apks: Sequence[Path], hardware: Hardware) -> list[Path]:
    """One variant, one processor and one density. Every language goes in, so that the app can switch."""
    splits = [apk for apk in apks if apk.parent.name not in ("standalones", "instant")]
    standalones = [apk for apk in apks if apk.parent.name == "standalones"]
    # NAME_2.apk is NAME.apk again, for newer versions of Android. The first variant runs on those too.
    chosen = [apk for apk in splits or standalones if not _is_later_variant(apk, apks)]
    chosen = _for_density(_for_processor(chosen, hardware.abis), hardware.dpi)
    return chosen if splits else chosen[:1]


def _is_later_variant(apk: Path, apks: Sequence[Path]) -> bool:
    first = apk.with_stem(_LATER_VARIANT.sub("", apk.stem) or apk.stem)
    return first != apk and first in apks


def _for_processor(apks: list[Path], abis: list[str]) -> list[Path]:
    offered = {apk: found[1] for apk in apks if (found := _ABI.search(apk.stem))}
    if not (offered and abis):
        return apks  # Android takes the splits of several processors, and picks its own
    best = next((name for abi in abis if (name := abi.replace("-", "_")) in offered.values()), None)
    if best is None:
        raise UsageError(
            f"This build has code for {', '.join(sorted(set(offered.values())))}, but the phone runs "
            f"{', '.join(abis)}. Build it for one of those, or use another phone."
        )
    return [apk for apk in apks if offered.get(apk, best) == best]


def _for_density(apks: list[Path], dpi: int | None) -> list[Path]:
    """Of each module, the lowest density that is as sharp as the screen, or else its highest."""
    offered = {apk: (apk.stem[: found.start()], _DPI[found[1]]) for apk in apks if (found := _DENSITY.search(apk.stem))}

    def is_best(module: str, density: int) -> bool:
        densities = [other for owner, other in offered.values() if owner == module]
        return density == min((other for other in densities if dpi and other >= dpi), default=max(densities))

    return [apk for apk in apks if apk not in offered or is_best(*offered[apk])]
