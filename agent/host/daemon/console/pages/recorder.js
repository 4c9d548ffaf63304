// Controls a recording. Commands go one at a time, each naming the frame that the person saw.

import { get, path, poll, post } from "../api.js";
import { fill, h } from "../dom.js";
import { HOLD_MS, watchGestures } from "../gestures.js";
import { alert, button, field, input } from "../parts.js";
import { Screen, box, finger } from "../screens.js";
import { flowStep } from "./flows.js";

const KEYS = [
  ["Click, hold, drag, wheel", "tap, long press, swipe, scroll"],
  ["Type, then Enter", "replace the text of the phone's field"],
  ["Enter, Esc, Home", "the phone's Enter, Back and Home"],
  ["Ctrl+Z", "undo the last step"],
  ["Arrows, Space", "move the pointer, and tap"],
  ["Shift+Space", "long press"],
  ["Shift+arrows, Space", "drag"],
  ["Page Up, Page Down", "scroll"],
];
const PHONE_KEYS = { Enter: "ENTER", Escape: "BACK", Home: "HOME" };

export function recorder(signal, job) {
  const url = path`console/recordings/${job}`;
  const screen = new Screen("The phone");
  const steps = h("ol.steps", { "aria-label": "Recorded steps" });
  const problem = alert();
  const hint = h("p.hint", { role: "status" });
  const text = input({ onkeydown: onTextKey });
  const secret = input({ type: "checkbox", onchange: dress });
  const app = input({ placeholder: "Name or package", required: true });
  const check = button("Add a check", () => setChecking(!checking));
  const pause = button("Pause", () => ask("pause", () => ({ on: !sight.paused })));
  const undo = button("Undo", () => ask("undo"));
  let sight = { frame: 0, steps: [] };
  let turn = Promise.resolve();
  let waiting = 0;
  let failures = 0;
  let aimedAt = null; // the frame on which the current gesture began
  let checking = false;

  /** What was asked behind a command that fails is dropped: a password must not follow a tap that missed its field. */
  function ask(command, body = () => ({})) {
    const failuresBefore = failures;
    waiting++;
    problem.textContent = "";
    turn = turn.then(async () => {
      try {
        if (failures === failuresBefore) await see(await post(`${url}/${command}`, body()));
      } catch (error) {
        failures++;
        problem.textContent = error.message;
      }
      if (!--waiting && aimedAt === null) screen.mark();
      dress();
    });
    dress();
  }

  /** The picture then stands still, so that the frame which is named is the one that the person began on. */
  const inHand = () => waiting > 0 || aimedAt !== null || text.value !== "";

  function glance() {
    if (inHand()) return;
    turn = turn.then(async () => {
      const next = await get(`${url}?seen=${sight.frame}`, signal);
      if (!inHand()) await see(next);
    });
    return (turn = turn.catch((error) => error.status === 409 || screen.say(error.message)));
  }

  async function see(next) {
    if (next.picture) await screen.show(next.picture);
    else if (next.frame !== sight.frame) screen.say("The phone refuses screenshots of this screen.");
    if (JSON.stringify(next.steps) !== JSON.stringify(sight.steps)) {
      fill(steps, next.steps.map(flowStep));
      steps.scrollTop = steps.scrollHeight;
    }
    sight = next;
    dress();
  }

  function dress() {
    text.type = sight.password || secret.checked ? "password" : "text";
    screen.element.ariaBusy = String(waiting > 0 || !sight.frame);
    screen.element.dataset.mode = checking ? "checking" : sight.paused ? "paused" : "recording";
    check.ariaPressed = String(checking);
    pause.ariaPressed = String(Boolean(sight.paused));
    const paused = sight.paused ? "Paused: the phone obeys, and the flow gets none of it." : "";
    const words = checking ? "Click a text that has to be there, or drag a box around a picture." : paused;
    if (hint.textContent !== words) hint.textContent = words;
  }

  function setChecking(on) {
    checking = on;
    screen.element.focus();
    dress();
  }

  function sendText(evenIfEmpty = false) {
    const typed = { text: text.value, secret: secret.checked };
    if (!typed.text && !evenIfEmpty) return;
    text.value = "";
    if (typed.text) secret.checked = false; // the checkbox applies to the next text only, however many taps come first
    ask("type", () => ({ ...typed, frame: sight.frame }));
  }

  function press(action) {
    sendText();
    ask("act", () => ({ action, frame: sight.frame }));
  }

  function onTextKey(event) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    if (event.key === "Escape") text.value = "";
    else if (text.value) sendText();
    else press("ENTER");
    screen.element.focus();
  }

  function onScreenKey(event) {
    const control = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (control && event.key === "z") undo.click();
    else if (event.key === "Escape" && checking) setChecking(false);
    else if (event.key in PHONE_KEYS) event.repeat || press(PHONE_KEYS[event.key]);
    else if (control ? event.key === "v" : /^(\S|Dead|Process)$/u.test(event.key)) return text.focus(); // so that the key is typed there
    else return;
    event.preventDefault();
  }

  function finishGesture(gesture) {
    const frame = aimedAt;
    aimedAt = null;
    if (!gesture || !frame) return screen.mark();
    sendText();
    if (checking) {
      const place = gesture.path.length > 1 ? corners(gesture.path) : gesture.path[0];
      ask("expect", () => ({ place, frame }));
      setChecking(false);
    } else ask("act", () => ({ action: actionOf(gesture), frame }));
  }

  Object.assign(screen.element, { tabIndex: 0, role: "application", ariaLabel: "The phone" });
  screen.element.addEventListener("keydown", onScreenKey);
  watchGestures(screen, {
    begin: () => (aimedAt = sight.frame),
    draw: (points) => screen.mark(checking && points.length > 1 ? box(corners(points)) : finger(points)),
    end: finishGesture,
  });
  dress();
  poll(signal, 250, glance);

  const launch = (event) => {
    event.preventDefault();
    const name = app.value.trim();
    sendText();
    ask("launch", () => ({ app: name }));
    app.value = "";
  };
  const keys = ["Back", "Home", "Enter"].map((key) => button(key, () => press(key.toUpperCase())));
  const save = button("Save flow", () => (sendText(), ask("finish")), "primary");
  const sheet = h("dl", KEYS.map(([how, what]) => [h("dt", how), h("dd", what)]));
  return h("div.beside",
    h("div.stack.phone", screen.element, h("div.row.keys", keys)),
    h("div.stack",
      h("section.card.stack",
        h("div.row.fields",
          field("Text for the phone's field", text), h("label.tick", secret, "Secret"), button("Type", () => sendText(true))),
        h("form.row.fields", { onsubmit: launch }, field("App", app), h("button", "Open"))),
      h("section.card.stack", h("div.row", h("h2.grows", "Steps"), check, pause, undo, save), hint, problem, steps),
      h("details.card", { open: true }, h("summary", "With the focus on the phone"), sheet)));
}

function corners(points) {
  const [[x1, y1], [x2, y2]] = [points[0], points.at(-1)];
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}

function actionOf({ path, ms }) {
  const [start, ...rest] = path.map((point) => `[${point}]`);
  if (!rest.length) return ms < HOLD_MS ? `CLICK ${start}` : `LONG_PRESS ${start} for ${ms}ms`;
  const end = rest.pop();
  return `SWIPE ${start} to ${end}${rest.length ? ` via ${rest.join(" ")}` : ""} for ${ms}ms`;
}
