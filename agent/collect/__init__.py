"""A person's touches, and the screens that they saw, as a flow.

Each step gets the last screen that was wholly captured since the touch before it; failing that, a tap gets one that
was finished before it lifted. Screenshots are taken apart from the slower dumps, so a quick player's steps may have
pixels and no tree. During a burst of touches, steps are written at the next pause, or within 20 s.

A step can be replayed only if it was recorded where the steps before it lead. So `agent collect` and the console keep
the phone there.

- it starts: force-stops and starts the named app, or else the one in front
- an app is first opened: restarts it if it was left part-way. Home, Back and the launcher before the first app are
  left out, and that app is the flow's `app`
- a step is undone: tries its opposite: Back, the earlier tab, text or switch, a scroll the other way. Unless that
  gives the very same screen, it replays the flow
- a pause ends: replays the flow, if the phone was steered

These replays are kept in no run. None starts by itself if the flow is not `repeatable`, or has a step that pays,
deletes or is otherwise sensitive. Then, and when the replay fails, steer the phone by hand to the screen on which the
flow ends; nothing is recorded until it is there. Keep your hands off the phone while it is put back.

An app keeps its data, such as a cart or a sign-in, through an undo, and a replay adds to it again. The recorder warns
when the screen shows that, and for any undone tap that may have done more than navigate. The warning stays until the
data is cleared, and is repeated on saving, as is a replay that failed. Only a flow that clears the data first
(`--reset`) is sure to replay whatever was undone.
"""
