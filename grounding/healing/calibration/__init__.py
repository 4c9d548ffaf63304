"""Measuring the healer on an app's own screens, by changing them in known ways."""
