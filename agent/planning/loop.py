"""Plan, then decide, find and act until DONE, or until the run is stuck."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from agent.planning.app_names import AppNames
from agent.planning.decider import StepFollower
from agent.planning.instructions import Clause
from agent.planning.planner import plan
from agent.session import Session
from devices.actions import Done
from devices.change import fingerprint
from devices.errors import TaskFailed
from tasks import records

_SAME_MOVES = 3  # on the same screen, for the same instruction


def do_task(session: Session, clauses: list[Clause]) -> str:
    """Returns the evidence that the task is done."""
    names = AppNames(session.phone.apps, session.settings.apps)
    subtasks = plan(clauses, names, session.phone.front_app(session.screen))
    session.record.header.plan = [records.Subtask(app=s.app, package=s.package, task=s.task) for s in subtasks]
    session.record.save_header()

    decider = StepFollower(session, names)
    moves = decider.moves(subtasks)
    tried: Counter[Hashable] = Counter()
    move = next(moves)
    while not isinstance(move.action, Done):
        if len(session.record.steps) >= session.settings.max_steps:
            raise TaskFailed(
                f"The task is not done after {session.settings.max_steps} steps. Raise --max-steps if it needs more."
            )
        situation = (decider.progress, fingerprint(session.screen), move.action, move.description)
        tried[situation] += 1
        if tried[situation] > _SAME_MOVES:
            raise TaskFailed(f"The run is going in circles: it keeps coming back to this step. {move.reasoning}")
        move = moves.send(session.step(move))
    session.step(move)
    return move.reasoning
