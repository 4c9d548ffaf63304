"""The package and activity managers' shell commands. Like the real ones, they never tell an app's label."""

from __future__ import annotations

import io
import zipfile

from devices.virtual.faults import Fault
from devices.virtual.phone import VirtualPhone

ADB_KEYBOARD = "com.github.uiautomator/.AdbKeyboard"
_SCREENLESS = ("android", "com.android.providers.settings", "com.android.shell", "com.android.systemui")


def run(phone: VirtualPhone, words: list[str]) -> str | None:
    match words:
        case ["pm", "list", "packages", *options]:
            if Fault.SECURE_FOLDER in phone.faults and "--user" not in options:
                return "java.lang.SecurityException: Shell does not have permission to access user 150"
            return "\n".join(f"package:{name}" for name in (*_SCREENLESS, *phone.apps))
        case ["cmd", "package", "resolve-activity", *_, package]:
            found = f"priority=0 preferredOrder=0 match=0x108000 isDefault=true\n{package}/.MainActivity"
            return found if package in phone.apps else "No activity found"
        case ["dumpsys", "package", package]:
            app = phone.apps.get(package)
            return f"    versionCode={app.build} minSdk=24\n    versionName={app.build}.0" if app else ""
        case ["am", "start", *options] if "-n" in options:
            return _start(phone, options[options.index("-n") + 1], "--activity-clear-task" in options)
        case ["monkey", "-p", package, *_]:
            if package not in phone.apps:
                return "** No activities found to run, monkey aborted."
            phone.launch(package)
            phone.settings["system accelerometer_rotation"] = "1"
            return "Events injected: 1"
        case ["am", "force-stop", package]:
            phone.stop(package)
            return ""
        case ["pm", "install", *_, path]:
            return _install(phone, [phone.files.get(path, b"")])
    return None


def _start(phone: VirtualPhone, component: str, fresh: bool) -> str:
    package = component.partition("/")[0]
    if package not in phone.apps:
        return f"Error type 3\nError: Activity class {{{component}}} does not exist."
    if fresh:
        phone.stop(package)
    phone.launch(package)
    return f"Starting: Intent {{ cmp={component} }}"


def _install(phone: VirtualPhone, apks: list[bytes]) -> str:
    try:
        manifests = [zipfile.ZipFile(io.BytesIO(apk)).read("AndroidManifest.xml") for apk in apks]
    except (zipfile.BadZipFile, KeyError):
        return "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse the package]"
    if "com.github.uiautomator".encode("utf-16-le") in manifests[0]:
        phone.keyboards.append(ADB_KEYBOARD)
    return "Success"
