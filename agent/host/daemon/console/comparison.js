// A step's differences: the recorded and the live result side by side, with each difference marked on both.

import { h } from "./dom.js";
import { box, recordedScreen } from "./screens.js";

export const fails = (step) => step.differences.some((difference) => difference.fails);

/** A card with the two screens, and beside them the title, the differences and whatever follows. */
export function comparison(run, step, signal, title, ...below) {
  const { compared, differences } = step;
  const stateOf = (difference) => (difference.fails ? "failed" : "changed");
  const was = recordedScreen(run, compared?.recorded_image, "The recorded result", signal);
  const now = recordedScreen(run, compared?.image, "The live result", signal);
  was.mark(differences.map((difference) => box(difference.was_box, "was")));
  now.mark(differences.map((difference) => box(difference.now_box, stateOf(difference))));
  const lines = differences.map((difference) =>
    h("li.outcome", h("span.pill", { "data-state": stateOf(difference) }, difference.kind), h("span", difference.message)));
  return h("article.card.question",
    h("figure", was.element, h("figcaption", "Recorded")),
    h("figure", now.element, h("figcaption", "Live")),
    h("div.stack", title, h("ol.stack", { "aria-label": "Differences" }, lines), below));
}
