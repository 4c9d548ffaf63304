"""Errors that the API answers with an HTTP status of their own."""

from devices.errors import UsageError


class NotFound(UsageError):
    """The job, run, phone or upload does not exist (404)."""


class Conflict(UsageError):
    """The request is valid, but cannot be met in the current state (409)."""


class Full(UsageError):
    """The queue or the upload folder is full for now (429)."""
