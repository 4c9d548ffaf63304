"""The package and activity managers' shell commands. Like the real ones, they never tell an app's label."""

from __future__ import annotations

import io

from devices.apk import read_manifest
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
        case ["am", "start", "-a", "android.intent.action.VIEW", "-d", link, *_]:
            return _open_link(phone, link)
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
        case ["pm", "install-create", *_]:
            phone.install_session = []
            return "Success: created install session [7]"
        case ["pm", "install-write", "-S", size, "7", _, path]:
            phone.install_session.append(phone.files[path])
            return f"Success: streamed {size} bytes"
        case ["pm", "install-commit", "7"]:
            return _install(phone, phone.install_session)
        case ["pm", "clear", _] if Fault.CLEAR_REFUSED in phone.faults:
            return "java.lang.SecurityException: PID 4321 does not have permission CLEAR_APP_USER_DATA"
        case ["pm", "clear" | "uninstall" as verb, package] if package in phone.apps:
            phone.apps[package].clear_data()
            phone.stop(package)
            if verb == "uninstall":
                phone.uninstalled[package] = phone.apps.pop(package)
            return "Success"
        case ["pm", "grant", package, permission] if package in phone.apps:
            phone.granted.add((package, permission))
            return ""
        case ["pm", *_]:
            return "Failure [unknown package]"
    return None


def _start(phone: VirtualPhone, component: str, fresh: bool) -> str:
    package = component.partition("/")[0]
    if package not in phone.apps:
        return f"Error type 3\nError: Activity class {{{component}}} does not exist."
    if fresh:
        phone.stop(package)
    phone.launch(package)
    return f"Starting: Intent {{ cmp={component} }}"


def _open_link(phone: VirtualPhone, link: str) -> str:
    app = next((app for app in phone.apps.values() if app.open_link(link)), None)
    if app is None:
        return "Error: Activity not started, unable to resolve Intent"
    phone.launch(app.package)
    return f"Starting: Intent {{ dat={link} }}"


def _install(phone: VirtualPhone, apks: list[bytes]) -> str:
    """An APK of a built-in app switches it to the build that its version code names."""
    manifests = {read_manifest(io.BytesIO(apk)) for apk in apks}
    if len(manifests) != 1 or (manifest := manifests.pop()) is None:
        return "Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse the package]"
    if ADB_KEYBOARD.startswith(f"{manifest.package}/"):
        phone.keyboards.append(ADB_KEYBOARD)
    elif manifest.package in phone.apps and manifest.version_code < phone.apps[manifest.package].build:
        return "Failure [INSTALL_FAILED_VERSION_DOWNGRADE]"
    elif app := phone.apps.get(manifest.package) or phone.uninstalled.pop(manifest.package, None):
        phone.apps[app.package], app.build = app, manifest.version_code
        phone.stop(app.package)
    return "Success"
