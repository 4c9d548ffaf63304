"""Export traces one at a time: choose what each adds to the dataset, and count what it does not."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from agent.datasets.alpaca import AlpacaFiles
from agent.datasets.analysis import TraceAnalysis
from agent.datasets.answer_key import Split
from agent.datasets.builder import inexpressible, is_unverified, write_for_the_builder
from agent.datasets.card import ExportCounts, card, warnings
from agent.datasets.detours import wrong_turns
from agent.datasets.endings import UNVERIFIED
from agent.datasets.examples import Examples
from agent.datasets.launches import Launches
from agent.datasets.options import ExportOptions
from agent.datasets.redacting import Redactor
from agent.datasets.sources import read_traces
from agent.datasets.staging import staged
from devices.actions import Done
from devices.errors import UsageError
from grounding.served import Endpoint
from grounding.served.dialects import DIALECTS
from grounding.served.prompts import Prompts
from tasks.annotations import FILE as ANNOTATIONS
from tasks.files import write_whole
from tasks.traces import Trace


class Exporter:
    def __init__(
        self, out: Path, options: ExportOptions, endpoint: Endpoint, redactor: Redactor, notify: Callable[[str], None]
    ):
        self._destination, self._options, self._redactor, self._notify = out, options, redactor, notify
        self._endpoint, self._dialect, self._prompts = endpoint, DIALECTS[endpoint.dialect], Prompts(endpoint)
        self._packages: dict[str, None] = {}
        self._launches: dict[Split, Launches] = {"train": Launches(), "test": Launches()}
        self._taken: dict[tuple[str, bool, bool], set[int]] = {}  # the steps dealt with so far, by trace
        self._tally = ExportCounts()

    def export(self, folders: Sequence[Path]) -> ExportCounts:
        """Export the traces in these folders. The dataset appears only once it is complete."""
        options, tally = self._options, self._tally
        with staged(self._destination) as self._out, AlpacaFiles(self._out, self._endpoint, tally) as self._files:
            # Of duplicates the first is taken, so those that were annotated go first.
            ordered = sorted(folders, key=lambda folder: not (folder / ANNOTATIONS).exists())
            for trace in read_traces(ordered, self._skip):
                try:
                    self._add(self._redactor.trace(trace))
                except UsageError as error:
                    self._skip(trace.folder, error)
            if options.format == "alpaca":
                for side, launches in self._launches.items():
                    rng = random.Random(f"{options.seed} launches")
                    self._files.write("decider", side, launches.examples(self._prompts, self._dialect, rng))
                self._files.finish()
                tally.warnings = warnings(tally, options, self._endpoint, self._files.largest_picture)
            write_whole(self._out / "README.md", card(tally, options, self._endpoint))
        return tally

    def _add(self, trace: Trace) -> None:
        """Export one trace.

        A duplicate adds only the steps that earlier copies lacked, as when their screens are gone.
        """
        options, reason_to_skip = self._options, self._options.reason_to_skip(trace)
        analysis = TraceAnalysis(trace, self._redactor.grounder, self._redactor.text)
        offered = [index for index in range(len(trace.steps)) if not reason_to_skip or _holds_anyway(trace, index)]
        reasons = {index: options.reason_to_skip_step(trace.steps[index]) for index in offered}
        key = (trace.digest, trace.passed, any(step.corrected for step in trace.steps))
        is_new, taken = key not in self._taken, self._taken.get(key, set())
        steps = [index for index in offered if not reasons[index] and index not in taken]
        # An ending that nothing verified leaves its place to a later copy's.
        final = {index for index in steps if trace.verified or not isinstance(trace.steps[index].action, Done)}
        if reason_to_skip or not (is_new or final):
            self._tally.dropped[reason_to_skip or "duplicate traces"] += 1
            if options.format == "mobiagent" or not (steps if reason_to_skip else final):
                return
        if options.format == "mobiagent":
            if not self._add_folder(analysis):
                return
        else:
            reasons |= {index: analysis.left_out(index) for index in steps}
            self._add_entries(analysis, [index for index in steps if not reasons[index]], not reason_to_skip, is_new)
            if not reason_to_skip:
                self._tally.dropped.update(filter(None, reasons.values()))
                self._tally.dropped += Counter({"steps with no recording": sum(step.gap for step in trace.steps)})
        self._taken.setdefault(key, set()).update(final)

    def _add_folder(self, analysis: TraceAnalysis) -> bool:
        """Write a trace in MobiAgent's format, and return whether that could be done."""
        trace = analysis.trace
        if why := inexpressible(analysis, self._options.with_failed):
            self._tally.inexpressible[trace.folder.name] = why
            self._notify(f"Left out {trace.folder}: {why}.")
            return False
        folder = self._out / trace.digest
        if folder.exists():
            folder = self._out / f"{trace.digest}-{self._tally.traces}"
        write_for_the_builder(analysis, self._redactor, folder)
        self._tally.traces += 1
        self._tally.dropped += Counter({UNVERIFIED: is_unverified(analysis)})
        return True

    def _add_entries(self, analysis: TraceAnalysis, steps: list[int], is_whole: bool, is_new: bool) -> None:
        """Write the entries of these steps. Unless the trace `is_whole`, only its ending is taught as a decision."""
        trace, options, tally, files = analysis.trace, self._options, self._tally, self._files
        side, dialect = options.side(trace), self._dialect
        # Whatever may find the trace broken comes before anything is written or counted.
        pictures = {index: files.picture(self._redactor.screen(trace.steps[index].screen())) for index in steps}
        examples = Examples(self._prompts, dialect, analysis, pictures, random.Random(f"{options.seed} {trace.digest}"))
        off_route = wrong_turns(trace).intersection(steps)
        right = [at for at in steps if at not in off_route and (is_whole or isinstance(trace.steps[at].action, Done))]
        decided = list(filter(examples.is_offered, right))
        forms = {dialect.place_form: "grounder_box", dialect.point_form: "grounder_point"}  # some have no boxes
        made = {role: list(examples.grounder(form)) for form, role in forms.items()}
        for form, refusal in examples.refusals(list(forms)):
            made[forms[form]].append(refusal)
        made["decider"] = list(examples.decider(decided, options.late_weight if side == "train" else 1))
        made["preference"] = [*examples.corrections(), *examples.preferences(decided)]
        if is_whole and is_new and steps:
            self._packages |= dict.fromkeys(trace.packages)
            made["planner"] = list(examples.planner(list(self._packages)))
        if is_whole and steps:
            self._launches[side].add(trace, pictures)
        for role, written in made.items():
            files.write(role, side, written)
        trace_steps = [trace.steps[index] for index in steps]
        tally.traces += is_whole and any(made.values())
        tally.sources.update(step.source for step in trace_steps)
        tally.dropped += Counter(
            {
                "wrong turns (the grounder keeps them)": len(off_route),
                "decisions that the dialect cannot say": len(right) - len(decided),
                "bad boxes (the point is kept)": sum(
                    bool(it.point and it.box and not it.good_box) for it in trace_steps
                ),
                "plans that would only copy the task": made.get("planner") == [],
            }
        )

    def _skip(self, folder: Path, error: UsageError) -> None:
        self._tally.broken.append(folder.name)
        self._notify(f"Skipped {folder}: {error}")


def _holds_anyway(trace: Trace, index: int) -> bool:
    """Whether a step of a trace that is left out is still right: a person's correction, or giving up at a dead end."""
    step = trace.steps[index]
    return step.corrected or (bool(trace.task) and not trace.passed and isinstance(step.action, Done))
