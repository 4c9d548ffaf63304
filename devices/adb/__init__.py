"""Drives a real phone through uiautomator2 and adbutils, and works around their faults."""

import importlib
import os

# adbutils reads this as it is imported, and dies of anything but a number. `Address.parse` explains a bad one.
if not (_port := os.environ.get("ANDROID_ADB_SERVER_PORT", "0")).isdecimal():
    del os.environ["ANDROID_ADB_SERVER_PORT"]
    importlib.import_module("adbutils")
    os.environ["ANDROID_ADB_SERVER_PORT"] = _port
