"""Every error that a user should read: one paragraph with the cause and the fix, and an exit code."""


class AgentError(Exception):
    """The root of all our errors."""

    exit_code = 1


class UsageError(AgentError):
    """A bad flag, setting or file."""

    exit_code = 2


class DeviceError(AgentError):
    """The phone or adb failed."""

    exit_code = 3


class ModelError(AgentError):
    """A model could not be fetched, loaded or reached."""

    exit_code = 3


class TaskFailed(AgentError):
    """The phone works, but what was asked could not be done on it."""


class UnusableAnswer(ModelError):
    """A model answers, but never in a form that can be used."""
