"""Plan, then decide, find and act until DONE, or until the run is stuck."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from agent.concluding import conclude
from agent.moves import Move
from agent.planning.app_names import AppNames
from agent.planning.decider import StepFollower
from agent.planning.guard import Guard
from agent.planning.instructions import Clause
from agent.planning.planner import plan
from agent.session import Session
from devices.change import fingerprint
from devices.errors import TaskFailed
from tasks import records

_SAME_MOVES = 3  # on the same screen, for the same instruction


def do_task(session: Session, clauses: list[Clause]) -> str:
    """Returns the evidence that the task is done."""
    session.vet = Guard(session, session.record.header.task, spelt_out=True).vet
    return conclude(session, lambda: follow(session, clauses))


def follow(session: Session, clauses: list[Clause]) -> str:
    names = AppNames(session.phone.apps, session.settings.apps)
    subtasks = plan(clauses, names, session.phone.front_app(session.screen))
    session.record.header.plan += [records.Subtask(app=s.app, package=s.package, task=s.task) for s in subtasks]
    session.record.save_header()

    decider = StepFollower(session, names)
    tried: Counter[Hashable] = Counter()
    limit = session.settings.max_steps

    def unless_stuck(move: Move) -> None:
        if tried.total() >= limit:
            raise TaskFailed(f"The task is not done after {limit} steps. Raise --max-steps if it needs more.")
        situation = (decider.progress, fingerprint(session.screen), move.action, move.description)
        tried[situation] += 1
        if tried[situation] > _SAME_MOVES:
            raise TaskFailed(f"The run is going in circles: it keeps coming back to this step. {move.reasoning}")

    return session.play(decider.moves(subtasks), unless_stuck)
