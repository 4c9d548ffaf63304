"""The real phone: uiautomator2 and adbutils, with their traps closed."""
