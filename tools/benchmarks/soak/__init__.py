"""Flows and tasks on phones that misbehave at random, judged by what reached the phones.

Ten scenarios on the demo apps and the game run as flows and, but for the two with a drag or two fingers, as tasks in
words. They run on both builds, through a kept `Agent`, the daemon and the command. Seven runs in eight draw up to
four faults: the virtual phone's own, dead and slow buttons, pop-ups, changes that the app takes back, kills, and
a full disk, which is a limit on the size of a file. Each run is judged by what reached the phone, and by its state at
the end.

A run with no fault has to pass, or it is a false failure. A hang is no end after 120 s. Growth is a steady rise of
over 50 MB, two threads or two open files. After a kill or on a full disk, the step in flight may be missing from the
record. An input that was overtaken by a change within 2 s is counted apart, and is no wrong tap: nobody can guard
against that.

A further lane runs one trial of files for every 20 steps: reviews and saves at the same time, edits during a
recording, killed exports and task lists, and damaged records and screens. *Lost work* is a change that was reported
as made and is not in the files. *Unnoticed damage* is a damaged run that is counted or exported, or a damaged screen
that reaches a flow.

`python -m tools.benchmarks.soak --steps N --seed N` runs one. A seed
fixes the runs and their faults, but where in a step a fault lands depends on the machine's speed. The tests hold
a short soak.
"""
