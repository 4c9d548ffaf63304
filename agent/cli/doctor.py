"""`agent doctor`: check adb, a phone and the served models."""

from dataclasses import asdict

import typer

from agent.cli import options, terminal

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


def command(device: options.Device = None, adb: options.Adb = None, as_json: options.Json = False) -> None:
    """Check adb and a phone, and name the fix for what is wrong."""
    from agent.diagnosis import diagnose
    from agent.settings import load_settings

    findings = []
    for finding in diagnose(load_settings(device=device, adb=adb)):
        findings.append(finding)
        if not as_json:
            terminal.say(f"{finding.status:<8} {finding.check:<11} {finding.detail}", _COLOURS[finding.status])
    if as_json:
        terminal.say_json([asdict(finding) for finding in findings])
    raise typer.Exit(max(finding.exit_code for finding in findings))
