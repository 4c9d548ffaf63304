import { blob, get, path } from "../api.js";
import { comparison } from "../comparison.js";
import { h } from "../dom.js";
import { alert, attempt, button, empty, heading, pill, stateOf, table, when } from "../parts.js";
import { box, finger, recordedScreen } from "../screens.js";

const FILTERS = { All: null, Failed: "failed", Healed: "healed" };
const KINDS = { run: "task", collect: "recording" };

export async function runsPage(signal, query) {
  const [only, page] = [query.get("only"), Number(query.get("page"))];
  const { runs, more } = await get(`console/runs?${query}`, signal);
  const link = (label, only, page, current) => {
    const href = `#/runs?${new URLSearchParams({ ...(only && { only }), page })}`;
    return h("a.button", { href, "aria-current": current && "true" }, label);
  };
  return [
    heading("Runs", "Newest first", Object.entries(FILTERS).map(([label, kept]) => link(label, kept, 0, kept === only))),
    runs.length ? runTable(runs) : empty("There is no such run yet", "Run a task on a phone, or replay a flow."),
    h("div.row", page > 0 && link("Newer", only, page - 1), more && link("Older", only, page + 1)),
  ];
}

export function runTable(runs) {
  const rows = runs.map((run) => [
    h("a.name", { href: path`#/runs/${run.name}` }, run.flow || run.task || run.name),
    h("span.row.tight", pill(run.status), run.healed > 0 && h("span.small", { "data-state": "healed" }, `${run.healed} healed`),
      run.changes > 0 && h("span.small", { "data-state": "changed" }, `${run.changes} changed`)),
    ...[KINDS[run.kind] ?? run.kind, run.device, `${run.seconds.toFixed(1)} s`, when(run.started)].map((text) => h("span.quiet", text)),
  ]);
  return table(["Run", "Result", "Kind", "Phone", "Took", "Started"], rows);
}

export async function runPage(signal, name) {
  const { header, steps, ending, verdicts, result_verdicts: settled } = await get(path`console/runs/${name}`, signal);
  const problem = alert();
  const download = attempt(problem, async () => {
    const href = URL.createObjectURL(await blob(path`runs/${name}/archive`, signal));
    h("a", { href, download: `${name}.zip` }).click();
    signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  });
  const builds = header.apps.map((app) => `${app.package} ${app.version ?? ""}`.trim());
  const about = [KINDS[header.kind] ?? header.kind, header.device.serial, when(header.started), ...builds];
  const changed = steps.filter((step) => step.differences.length);
  const unreviewed = steps.some((step) => ["healed", "refused"].includes(step.resolution) && !verdicts[step.number])
    || changed.some((step) => step.flow_step && !settled[step.number]);
  const last = ending && h("li", recordedScreen(name, ending.image, "The last screen", signal).element, h("p", h("b", "At the end")));
  return [
    heading(header.flow || header.task || name, about.join(" · "),
      unreviewed && h("a.button", { href: "#/review" }, "Review"), button("Download", download)),
    problem,
    h("p.card.outcome", pill(ending?.status ?? "unfinished"), ending?.reason ?? "It is still running, or was killed."),
    changed.map((step) => comparison(name, step, signal,
      h("h2.large", `Step ${step.number}: ${step.description || step.action}`),
      settled[step.number] && h("p.outcome", "In review:", pill(settled[step.number])))),
    h("ol.card.film", { "aria-label": "Steps" }, steps.map((step) => frame(name, step, verdicts[step.number], ending, signal)), last),
  ];
}

function frame(run, step, verdict, ending, signal) {
  const screen = recordedScreen(run, step.image, `The screen before step ${step.number}`, signal);
  const state = verdict === "rejected" ? verdict : stateOf(step);
  return h("li",
    screen.mark(box(step.target?.box), finger(touches(step.action))).element,
    h("p", h("b", `${step.number} `), step.description || step.reasoning, " ", state && pill(state)),
    h("code.quiet", step.action?.replace(/ via .*\]/, "") ?? "nothing sent"),
    step.resolution === "healed" && h("p.small.quiet", step.target?.evidence),
    step.problem && step.problem !== ending?.reason && h("p.small", { "data-state": "failed" }, step.problem));
}

function touches(action) {
  if (!/^(CLICK|LONG_PRESS|SWIPE) /.test(action)) return [];
  const [start, end, ...via] = [...action.matchAll(/\[(\d+),(\d+)\]/g)].map((found) => found.slice(1));
  return [start, ...via, end].filter(Boolean);
}
