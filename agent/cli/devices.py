from agent.cli import options, terminal


def command(adb: options.Adb = None, as_json: options.Json = False) -> None:
    """List the phones, and what is wrong with those that cannot be used."""
    from agent.settings import load_settings
    from devices.adb.server import Address, list_phones

    phones = list_phones(Address.parse(load_settings(adb=adb).adb))
    if as_json:
        terminal.say_json([{"serial": p.serial, "state": p.state, "problem": p.problem} for p in phones])
    elif phones:
        terminal.say_table([[phone.serial, phone.problem or "ready"] for phone in phones])
    else:
        terminal.say("No phone is attached. Plug one in with USB debugging on, or try --device demo.")
