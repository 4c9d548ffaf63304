"""ENTER, for apps that listen to the key and for those that only listen to the keyboard's own action key."""

from __future__ import annotations

from agent.moves import Move, Script
from agent.reactions import check_reaction
from agent.session import Session
from devices.actions import Click, Enter
from devices.keyboard import action_key


def submit(session: Session, reasoning: str) -> Script[bool]:
    """Whether the screen answered. A search can bear being submitted twice; a message cannot, so it gets one key."""
    key = action_key(session.screen.hierarchy)
    purpose = key.label.lower() if key else ""
    if purpose not in ("send", "发送"):
        patience = 0 if purpose in ("search", "搜索") else None
        ignored = check_reaction(session, "ENTER changed nothing.")
        if not (yield Move(Enter(), reasoning, check=ignored, patience=patience)).problem:
            return True
    if key := action_key(session.screen.hierarchy):
        ignored = check_reaction(session, "The keyboard's action key changed nothing.")
        return not (yield Move(Click(key.box.center), reasoning, "the keyboard's action key", check=ignored)).problem
    return False
