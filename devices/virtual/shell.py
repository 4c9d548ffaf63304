"""The phone's shell commands, printing what Android's print."""

from __future__ import annotations

import base64
import hashlib
import re
import shlex

from devices.geometry import Point
from devices.virtual import environment, packages, performance, person
from devices.virtual.faults import Fault
from devices.virtual.phone import VirtualPhone

_EXIT_PROBE = "; echo X4EXIT:$?"  # how adbutils asks for an exit code


def run(phone: VirtualPhone, line: str) -> str:
    if finger := re.fullmatch(r"finger((?: \d+ \d+)+)(?: (\d+)ms)?", line):
        # Not Android's: it stands in for a person, in 0-1000.
        numbers = list(map(int, finger[1].split()))
        person.touch(phone, *map(Point, numbers[::2], numbers[1::2]), ms=int(finger[2] or 60))
        return ""
    if fingers := re.fullmatch(r"fingers((?: \d+){8})(?: (\d+)ms)?", line):
        numbers = list(map(int, fingers[1].split()))
        start, end, other_start, other_end = map(Point, numbers[::2], numbers[1::2])
        person.two_fingers(phone, (start, end), (other_start, other_end), ms=int(fingers[2] or 300))
        return ""
    with phone.lock:
        phone.commands.append(line)
        words = shlex.split(line.removesuffix(_EXIT_PROBE))
        output = _run(phone, words)
    code = 127 if output is None else 0
    if output is None:
        output = f"/system/bin/sh: {' '.join(words[:2])}: inaccessible or not found"
    return (output + "\n" if output else "") + (f"X4EXIT:{code}\n" if line.endswith(_EXIT_PROBE) else "")


def _run(phone: VirtualPhone, words: list[str]) -> str | None:
    match words:
        case ["cmd" | "dumpsys", *_] | ["wm", "dismiss-keyguard"] if Fault.TERSE_SHELL in phone.faults:
            return None
        case ["am", "broadcast", "-a", action, *extras]:
            return _broadcast(phone, action, extras)
        case ["cmd", "uimode" | "connectivity" | "locale" | "location", *_] | ["appops", *_] | ["dumpsys", "location"]:
            return environment.run(phone, words)
        case ["am" | "pm" | "cmd" | "monkey", *_] | ["dumpsys", "package", _]:
            return packages.run(phone, words)
        case ["toybox", "md5sum", path]:
            known = path in phone.files
            return f"{hashlib.md5(phone.files[path]).hexdigest()}  {path}" if known else f"md5sum: {path}: No such file"
        case ["getprop", "sys.boot_completed"]:
            return "1" if phone.booted else ""
        case ["getprop", "init.svc.bootanim"]:
            return "stopped" if phone.booted else "running"
        case ["dumpsys", "battery"]:
            state = {"present": "true", "level": phone.battery, "scale": 100, "temperature": round(phone.celsius * 10)}
            return "Current Battery Service state:" + "".join(f"\n  {name}: {value}" for name, value in state.items())
        case ["df", "-k", folder]:
            row = f"/dev/block/dm-5 58000000 {58_000_000 - phone.free_mb * 1024} {phone.free_mb * 1024} 64% {folder}"
            return f"Filesystem 1K-blocks Used Available Use% Mounted on\n{row}"
        case ["getprop", name]:
            return (phone.properties | phone.logcat.levels).get(name, "")
        case ["setprop", name, level] if name.startswith("log.tag."):
            phone.logcat.levels[name] = level
        case ["cat", "/proc/sys/kernel/random/boot_id"]:
            return phone.boot_id
        case ["ps", "-A"]:
            return phone.logcat.ps()
        case ["dumpsys", "activity", "recents"]:
            return "ACTIVITY MANAGER RECENT TASKS (dumpsys activity recents)"  # an app here ends with its process
        case ["wm", "density"]:
            return f"Physical density: {phone.properties['ro.sf.lcd_density']}"
        case ["settings", "get", table, name]:
            return phone.settings.get(f"{table} {name}", "null")
        case ["settings", "put", table, name, value]:
            phone.settings[f"{table} {name}"] = value
            phone.apply_rotation()
        case ["settings", "delete", table, name]:
            phone.settings.pop(f"{table} {name}", None)
        case ["wm", "size"]:
            return _size(phone)
        case ["wm", "dismiss-keyguard"]:
            phone.faults.discard(Fault.SWIPE_LOCK)
        case ["dumpsys", "window", "windows"] if Fault.SYSTEM_UI_ANR in phone.faults:
            return "  Window #5 Window{8c1f2 u0 Application Not Responding: com.android.systemui}:"
        case ["dumpsys", "window", *_]:
            return f"    KeyguardServiceDelegate\n      showing={str(phone.locked).lower()}"
        case ["dumpsys", "display"]:
            return f"  mViewports=[DisplayViewport{{type=INTERNAL, valid=true, orientation={phone.rotation}}}]"
        case ["dumpsys", "SurfaceFlinger" | "gfxinfo", *_]:
            return phone.frames.dumpsys(phone.front, words[1:])
        case ["dumpsys", "meminfo", *_, package]:
            if package not in phone.apps or not phone.logcat.is_running(package):
                return f"No process found for: {package}"
            return performance.meminfo(phone.apps[package], phone.logcat.pid_of(package))
        case ["date", pattern]:
            return phone.logcat.now().strftime(pattern.removeprefix("+").replace("%N", "%f000"))
        case ["getevent", "-lp" | "-pl"]:
            return phone.touch_panel.listing()
        case ["logcat", "-d", *options]:
            return phone.logcat.read(options)
        case ["ime", "list", *_]:
            return "\n".join(phone.keyboards)
        case ["ime", "enable", name]:
            return f"Input method {name}: now enabled for user #0"
        case ["rm", *paths]:
            for path in paths:
                phone.files.pop(path, None)
        case _:
            return None
    return ""


def _size(phone: VirtualPhone) -> str:
    width, height = phone.front.size[::-1] if phone.rotation % 2 else phone.front.size
    if Fault.OVERRIDE_SIZE in phone.faults:
        return f"Physical size: {width * 2}x{height * 2}\nOverride size: {width}x{height}"
    return f"Physical size: {width}x{height}"


def _broadcast(phone: VirtualPhone, action: str, extras: list[str]) -> str:
    heard = phone.settings["secure default_input_method"] == packages.ADB_KEYBOARD
    if heard and action == "ADB_KEYBOARD_CLEAR_TEXT":
        phone.type("", replace=True)
    elif heard and action == "ADB_KEYBOARD_INPUT_TEXT":
        phone.type(base64.b64decode(extras[-1]).decode(), replace=False)
    return f"Broadcasting: Intent {{ act={action} }}\nBroadcast completed: result={-1 if heard else 0}"
