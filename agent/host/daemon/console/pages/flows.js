import { get, path } from "../api.js";
import { h } from "../dom.js";
import { count, empty, field, heading, input, jobForm, pill, submit, table, when } from "../parts.js";
import { runTable } from "./runs.js";

export async function flowsPage(signal) {
  const [flows, phones] = await Promise.all([get("console/flows", signal), get("devices", signal)]);
  if (!flows.length) return [heading("Flows"), empty("The project has no flow yet", "Choose a phone, and record one.")];
  const rows = flows.map(({ name, latest, problem }) => problem ? [name, h("span", { "data-state": "failed" }, problem), null] : [
    h("a.name", { href: path`#/flows/${name}` }, name),
    latest ? h("a", { href: path`#/runs/${latest.name}` }, pill(latest.status)) : h("span.quiet", "never replayed"),
    latest && h("span.quiet", when(latest.started)),
  ]);
  return [
    heading("Flows", count(flows.length, "flow")),
    h("div.aside", table(["Flow", "Latest replay", ""], rows), replayForm("Replay all", flows.map(({ name }) => name), phones)),
  ];
}

export async function flowPage(signal, name) {
  const urls = [path`console/flow?name=${name}`, "devices", path`console/runs?flow=${name}`];
  const [flow, phones, { runs }] = await Promise.all(urls.map((url) => get(url, signal)));
  return [
    heading(name, [flow.task, flow.app].filter(Boolean).join(" · ")),
    h("div.aside",
      h("section.card.stack", h("h2", "Steps"), h("ol.steps", flow.steps.map(flowStep))),
      replayForm("Replay", [name], phones, flow.params)),
    runs.length > 0 && runTable(runs.slice(0, 10)),
  ];
}

export function flowStep({ kind, words, flagged }) {
  return h("li", h("div", h("b.kind", kind), " ", words, flagged && h("p.small", { "data-state": "healed" }, flagged)));
}

function replayForm(label, flows, phones, parameters = {}) {
  const choices = phones.map(({ serial }) => h("option", { value: serial }, serial));
  const device = h("select", h("option", { value: "all" }, "Any that is free"), choices);
  const fields = Object.entries(parameters).map(([name, { secret, default: usual }]) => {
    return { name, secret, control: input({ type: secret ? "password" : "text", placeholder: secret ? "" : usual }) };
  });
  const given = (secret) => {
    const filled = fields.filter((one) => one.secret === secret && one.control.value);
    return Object.fromEntries(filled.map(({ name, control }) => [name, control.value]));
  };
  const files = flows.map((name) => `${name}/flow.yaml`); // a folder would bring the flows under it
  const order = () => ({ kind: "replay", flows: files, device: device.value, params: given(false), secrets: given(true) });
  return jobForm(order, field("Phone", device), fields.map(({ name, control }) => field(name, control)), submit(label));
}
