// Reset, back, play, next and a scrubber, for winding through a run.

import { fill, html, path } from "./dom.js";
import { icon } from "./marks.js";

const PACE = 500; // milliseconds a label
const ICONS = {
  Reset: "M-6,-5h2v10h-2ZM6,-5v10L-3,0Z",
  Back: "M3,-6l1.5,1.5L0,0l4.5,4.5L3,6L-3,0Z",
  Play: "M-4,-6L6,0L-4,6Z",
  Pause: "M-5,-5h3.5v10H-5ZM1.5,-5H5v10H1.5Z",
  Next: "M-3,-6l-1.5,1.5L0,0l-4.5,4.5L-3,6L3,0Z",
};

/** @param {keyof typeof ICONS} name */
const face = (name) => [icon(path(ICONS[name], "sx-glyph")), html("span", {}, name)];

/** @param {Send} send */
export function transport(send) {
  /** @type {RunFrame} */
  let frame;
  let last = 0;
  let playing = false;
  let timer = 0;

  /** @param {keyof typeof ICONS} name @param {() => void} action */
  function button(name, action) {
    const element = html("button", { type: "button" }, ...face(name));
    // aria-disabled, because a disabled button would drop the keyboard's focus.
    element.addEventListener("click", () => element.ariaDisabled !== "true" && action());
    return element;
  }

  /** @param {boolean} on */
  function setPlaying(on) {
    clearTimeout(timer);
    if (on !== playing) fill(play, ...face(on ? "Pause" : "Play"));
    playing = on;
  }

  /** @param {State} change */
  function jump(change) {
    setPlaying(false);
    send(change);
  }

  const reset = button("Reset", () => jump({ step: 0, picks: [] }));
  const back = button("Back", () => jump({ step: frame.step - 1 }));
  const next = button("Next", () => jump({ step: frame.step + 1 }));
  const play = button("Play", () => {
    setPlaying(!playing);
    if (playing) send({ step: frame.step < last ? frame.step + 1 : 0 });
  });
  play.className = "sx-primary";
  const scrubber = html("input", { type: "range", min: 0, "aria-label": "Labels bought" });
  scrubber.addEventListener("input", () => {
    scrubber.valueAsNumber = Math.min(scrubber.valueAsNumber, last);
    jump({ step: scrubber.valueAsNumber });
  });
  const count = html("span", { class: "sx-count" });
  const buttons = html("div", {}, reset, back, play, next);
  const element = html("div", { class: "sx-transport" }, buttons, html("div", {}, scrubber, count));

  return {
    element,
    /** @param {RunFrame} shown @param {number} lastStep how far the run can be wound */
    show(shown, lastStep) {
      // The very same frame comes back when Python could not compute the next one.
      setPlaying(playing && shown !== frame && shown.step < lastStep);
      [frame, last] = [shown, lastStep];
      const { step, budget, picks } = frame;
      if (playing) timer = setTimeout(() => element.isConnected && send({ step: step + 1 }), PACE);

      reset.ariaDisabled = String(step === 0 && picks.length === 0);
      back.ariaDisabled = String(step === 0);
      play.ariaDisabled = String(last === 0);
      next.ariaDisabled = String(step === last);
      scrubber.max = String(budget);
      if (!scrubber.matches(":active")) scrubber.valueAsNumber = step;
      fill(count, html("b", {}, String(step)), ` of ${budget} labels`);
    },
  };
}
