"""`agent devices`: list the phones."""

from agent.cli import options, terminal


def command(adb: options.Adb = None, server: options.Server = None, as_json: options.Json = False) -> None:
    """List the phones, and what is wrong with those that cannot be used."""
    from agent.host.daemon.client import find_daemon
    from agent.settings import load_settings
    from devices.adb.server import Address, list_phones

    settings = load_settings(adb=adb, server=server)
    if daemon := find_daemon(settings):
        phones = [(phone.serial, phone.connection, phone.problem, phone.state) for phone in daemon.phones()]
    else:
        listed = [phone for address in Address.parse_all(settings.adb) for phone in list_phones(address)]
        phones = [(phone.serial, phone.state, phone.problem, "ready") for phone in listed]
    if as_json:
        terminal.say_json(
            [{"serial": serial, "state": state, "problem": problem} for serial, state, problem, _ in phones]
        )
    elif phones:
        terminal.say_table([[serial, problem or use] for serial, _, problem, use in phones])
    else:
        terminal.say("No phone is attached. Plug one in with USB debugging on, or try --device demo.")
