"""A phone made of software, behind an adb server that the unmodified libraries talk to."""
