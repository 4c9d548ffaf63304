"""Phones: geometry, actions, screens, the ADB phone and the virtual one."""
