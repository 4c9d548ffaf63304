"""Reach a goal that a task only names, by looking around an app.

Every control seen so far is ranked, and the best is tried next, on whichever screen it is: first those on a known
way, then those that share words with the goal or that the fitted ranker likens to it, or where such things are
usually kept (a version under About), then the rest of the open section, the bottom bar's tabs, menus and drawers,
Settings, and last a list's content. A tab is tried once, from wherever the run is. When a tap leaves the app, the run
goes back into it. Where Back leads nowhere, the app is started at its first screen.

A name in the goal (in quotes or with a capital), or a row to act on, is typed once into a search box, if that is its
screen's only field, and taken out again if no row then has it. What merely repeats the query, such as "No results
for …", is no evidence.

It gives up when nothing is left, after 45 unlikely tries for every 100 of `max_steps` (12 for a request in free
words), or just short of `max_steps` or `timeout`.

Exploring taps only what it has reason to believe navigates. A small classifier judges each label by its meaning, in
the 19 languages and scripts that the encoder reads. It does not tap:

- switches, other fields, sliders, or the options of a list of choices;
- what pays, deletes, sends or signs out, even when the goal names it, or a label with a price in it;
- what it cannot read: another language or script, or words that OCR garbled, unless the goal has the same words;
- a label whose meaning is in doubt, unless the goal speaks of it;
- what confirms (OK, Save, a form's own button) or acts at once (Like, Install, Add on every row);
- a row's own icons, or a button such as Download or Sync;
- icons that stand for no place, rows such as Export, and the items of a web page's sheet, unless the goal speaks of
  them;
- any other button, unless the goal says most of its label.

A control is judged again just before its tap, and no scroll starts level with a slider.

For a state it taps the one switch or option whose label says neither more nor less than the task (`turn on battery`
leaves Battery Saver alone), and OK or Save where the choice needs it.

A control that leads to the goal is no evidence of being there. A screen passes when all of these hold:

- It goes by the goal's words, in its title, its open tab, the control that opened it or its looks (a calendar, a
  search); or one of its rows says them.
- A question for a number, such as "how much", finds one there.
- The goal's main word ("history" in "the export history") is named outright.
- The screen and the way to it account for the other words, by spelling, synonym or translation. About one in four may
  be missing, and the result then names it. A name may never be missing, and "In your cart: 0" does not say "cart".
- Nothing marks it as a sibling: an opposite ("End" for the start), another number, or a control with the missing
  word.

A control there that says more of the goal is tried first. After a match that is only fair, ten more tries look for a
better one.
"""
