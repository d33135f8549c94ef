// In a notebook: the controls are ipywidgets, and Python answers each change with a frame.

import { decode } from "./decode.js";
import { html } from "./draw/dom.js";
import { VIEWS } from "./views/index.js";

/**
 * @typedef {object} Model The part of anywidget's model that this uses.
 * @property {(name: string) => any} get
 * @property {(event: string, listener: () => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 * @property {Send} send
 */

/** @param {{model: Model, el: HTMLElement}} widget */
export function render({ model, el }) {
  const kind = model.get("kind");
  const view = html("div", { class: `sx-view sx-${kind}` });
  const problem = html("p", { class: "sx-problem", role: "alert" });
  const live = {
    class: "sx-live",
    role: "group",
    "aria-label": model.get("title"),
    "data-lm-suppress-shortcuts": "true", // or JupyterLab takes the arrow keys
  };
  const root = html("div", { class: "strucpal-explorer" }, html("div", live, problem, view));
  el.append(Object.assign(root, { explorer: { update: send } })); // as on a static page

  // One change at a time: a drag would otherwise queue up more than the kernel can answer.
  let waiting = false;
  /** @type {State} */
  let pending = {};
  /** @type {Send} */
  function send(change) {
    pending = { ...pending, ...change };
    if (waiting || Object.keys(pending).length === 0) return;
    model.send(pending);
    waiting = true;
    pending = {};
  }

  const draw = VIEWS[kind](view, send);
  /** @type {unknown} */
  let frame;
  function receive() {
    const reply = model.get("reply");
    waiting = false;
    send({});
    problem.textContent = reply.error;
    if (!reply.error || !frame) frame = decode(reply.frame);
    draw(frame);
  }

  receive();
  model.on("change:reply", receive);
  return () => model.off("change:reply", receive);
}
