"""ENTER, for apps that listen to the key and for those that only listen to the keyboard's own action key."""

from __future__ import annotations

from agent.moves import Move, Script
from agent.session import Session
from devices.actions import Click, Enter
from devices.keyboard import action_key


def submit(session: Session, reasoning: str) -> Script[bool]:
    """Whether the screen answered."""
    if (yield Move(Enter(), reasoning)).changed:
        return True
    if key := action_key(session.screen.hierarchy):
        return (yield Move(Click(key.box.center), "The app ignored ENTER.", "the keyboard's action key")).changed
    return False
