"""The error for a failure of a daemon or a cluster."""

from devices.errors import DeviceError


class HostError(DeviceError):
    """A daemon or a cluster failed, and no phone is to blame."""
