"""`agent mcp`: serve the phone to a coding assistant."""

from importlib.util import find_spec

from agent.cli import options, terminal
from devices.errors import UsageError


def command(
    device: options.Device = None,
    adb: options.Adb = None,
    params: options.Set = None,
    secrets: options.Secret = None,
    timeout: options.Timeout = None,
) -> None:
    """Give a coding assistant the phone, over MCP on stdin and stdout."""
    if find_spec("mcp") is None:
        raise UsageError("The MCP SDK is not installed. Run: pip install 'mcp>=2.4'")

    from agent.host.mcp.remote import Remote
    from agent.host.mcp.server import serve_stdio
    from agent.settings import load_settings

    settings = load_settings(device=device, adb=adb, timeout=timeout)
    serve_stdio(Remote(settings, terminal.show_event, options.pairs(params), options.pairs(secrets)))
