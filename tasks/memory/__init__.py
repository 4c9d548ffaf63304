"""What earlier runs taught: routes that did a task, and maps of apps."""
