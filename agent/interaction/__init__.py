"""Act on a screen: locators, waiting, scrolling, controls, pickers, launching and checks. Knows no task and no flow."""
