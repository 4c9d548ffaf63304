"""Store what earlier runs learnt: the routes that did a task, and maps of apps."""
