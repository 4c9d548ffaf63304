"""A session is one run on one phone. Every task, flow and recording acts through one.

`Session` sends moves and records them. It is an `Observer`, which captures the screen, and it leaves the result of each
move to `Judging`, and the time limit and cancellation to `Limits`. A task or a flow takes part through `Hooks`.
"""

from agent.session.session import Session

__all__ = ["Session"]
