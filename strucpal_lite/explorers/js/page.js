// On a static page: HTML controls, and an engine in JavaScript.

import { controlBar } from "./controls.js";
import { decode } from "./decode.js";
import { html } from "./draw/dom.js";
import { distancesEngine } from "./engine/distances.js";
import { gainEngine } from "./engine/gain.js";
import { raceEngine } from "./engine/race.js";
import { resultsEngine } from "./engine/results.js";
import { selectionEngine } from "./engine/selection.js";
import { VIEWS } from "./views/index.js";

/** @type {Record<string, (data: any) => Engine>} */
const ENGINES = {
  distances: distancesEngine,
  gain: gainEngine,
  race: raceEngine,
  results: resultsEngine,
  selection: selectionEngine,
};

/** Start every explorer of the page. One that fails keeps its still picture. */
export function startExplorers() {
  for (const script of document.querySelectorAll(".strucpal-explorer > script")) {
    try {
      start(/** @type {HTMLElement} */ (script.parentElement), JSON.parse(script.textContent));
    } catch (error) {
      reportError(error);
    }
  }
}

/** @param {HTMLElement} root @param {unknown} packed */
function start(root, packed) {
  const { kind, title, controls, state, data } = decode(packed);
  const engine = ENGINES[kind](data);
  // Named like the Python widget's attributes, so that tests can drive the two alike.
  const explorer = { state, frame: engine.frame(state), update };
  const bar = controlBar(controls, update);
  const view = html("div", { class: `sx-view sx-${kind}` });
  const draw = VIEWS[kind](view, update);

  /** @type {Send} */
  function update(change) {
    explorer.state = engine.settle(explorer.state, change);
    explorer.frame = engine.frame(explorer.state);
    show();
  }

  function show() {
    bar.show(explorer.state, explorer.frame.idle);
    draw(explorer.frame);
  }

  show();
  const live = { class: "sx-live", role: "group", "aria-label": title };
  root.append(html("div", live, bar.element, view));
  root.classList.add("sx-started");
  Object.assign(root, { explorer });
}
