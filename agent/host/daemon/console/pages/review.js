import { get, path, post } from "../api.js";
import { comparison, fails } from "../comparison.js";
import { fill, h } from "../dom.js";
import { alert, attempt, button, count, empty, field, heading, input, pill } from "../parts.js";
import { box, finger, recordedScreen } from "../screens.js";

export async function reviewPage(signal) {
  const questions = await get("console/reviews", signal);
  if (!questions.length) {
    return [heading("Review"), empty("There is nothing to review", "The heals, refusals and changed results of replays wait here.")];
  }
  const cards = questions.map((question) => (question.names ? resultCard : targetCard)(question, signal));
  return [heading("Review", "Heals, refusals and changed results that nobody has judged"), cards];
}

function resultCard({ id, flow, run, runs, step, names }, signal) {
  const problem = alert();
  const ticks = names.map((name) => h("input", { type: "checkbox", checked: true, value: name }));
  const settle = (choice) => attempt(problem, async () => {
    const varying = ticks.filter((tick) => tick.checked).map((tick) => tick.value);
    if (choice === "varies" && !varying.length) throw new Error("Tick what varies first.");
    const { diff } = await post("console/reviews/results", { id, verdict: choice, names: varying });
    fill(verdict, h("p.outcome", pill(choice)), diff && showDiff(diff));
    verdict.focus({ preventScroll: true });
  });
  const consequences = [
    step.compared?.recorded_image && `A right result replaces the recorded one${fails(step) ? ", and the old one then fails" : ""}.`,
    names.length && "What varies is no longer compared on this step.",
    "A bug leaves the flow as it is.",
  ];
  const verdict = h("div.stack", { tabindex: -1 },
    h("div.row", button("The new result is right", settle("accepted"), "primary"),
      names.length > 0 && button("It varies", settle("varies")), button("It is a bug", settle("bug"), "danger")),
    names.length > 1 && h("div.row", h("span.quiet", "What varies:"), ticks.map((tick) => h("label.tick", tick, tick.value))),
    h("p.small.quiet", consequences.filter(Boolean).join(" ")), problem);
  return comparison(run, step, signal, h("div", origin(flow, run, runs), h("h2.large", step.description || step.action)), verdict);
}

const origin = (flow, run, runs) => h("p.quiet", flow, " · ", h("a", { href: path`#/runs/${run}` }, `in ${count(runs, "run")}`));

function targetCard({ id, flow, run, runs, step }, signal) {
  const { target, expected, nearest } = step;
  const healed = step.resolution === "healed";
  const was = recordedScreen(run, expected?.image, "The recorded screen", signal).mark(box(expected?.box, "recorded"));
  const now = recordedScreen(run, step.image, "The new screen", signal);
  const place = input({ placeholder: "Click the new screen, or give X,Y or words", oninput: draw });
  const problem = alert();

  function draw() {
    const point = place.value.match(/^(\d+), ?(\d+)$/)?.slice(1);
    now.mark(healed ? box(target?.box, "found") : nearest.slice(0, 3).map((near) => box(near.box, "near")), point && finger([point]));
  }

  const judge = (accept) => attempt(problem, async () => {
    const given = accept ? "" : place.value.trim();
    if (!(accept || healed || given)) throw new Error("To reject a refusal, click its target on the new screen first.");
    const { diff } = await post("console/reviews", { id, accept, place: given });
    const taught = given && ["The place is noted, and ", h("code", "agent retrain"), " teaches it to the flow."];
    fill(verdict, h("p.outcome", pill(accept ? "accepted" : "rejected"), h("span", taught)), diff && showDiff(diff));
    verdict.focus({ preventScroll: true });
  });
  const consequences = healed
    ? "Accepting makes the new look the step's own. Rejecting forbids this heal."
    : "Accept if the target is really gone. To reject, say where it is.";
  const verdict = h("div.stack", { tabindex: -1 },
    field(healed ? "If it is wrong, the right place (optional)" : "If it is there after all, its place", place),
    h("div.row", button("Accept", judge(true), "primary"), button("Reject", judge(false), "danger")),
    h("p.small.quiet", consequences), problem);

  now.element.classList.add("pointable");
  now.element.addEventListener("click", (event) => {
    place.value = now.pointOf(event).join();
    draw();
  });
  draw();
  return h("article.card.question",
    h("figure", was.element, h("figcaption", "Recorded")),
    h("figure", now.element, h("figcaption", "New")),
    h("div.stack",
      h("div", origin(flow, run, runs),
        h("h2.large", step.description || `Step ${step.number}`, healed && target && ` → ${target.label}`)),
      h("p.outcome", pill(step.resolution), healed ? target?.evidence : step.problem),
      verdict));
}

function showDiff(diff) {
  const states = { "+": "passed", "-": "failed" };
  const lines = diff.split("\n").filter((line) => !/^(---|\+\+\+) /.test(line));
  return h("pre.diff", lines.map((line) => h("span", { "data-state": states[line[0]] }, `${line}\n`)));
}
