// Two runs side by side. The reader may be the left one.

import { accuracyChart, measuredOn } from "../draw/chart.js";
import { fill, html, panel, percent } from "../draw/dom.js";
import { circleIcon, classKeys, key, lineIcon, strategyStyle } from "../draw/marks.js";
import { PICKER_KEYS, pick, picker } from "../draw/picker.js";
import { dots, markers, placeOf, plane, ring, unlabeled } from "../draw/plane.js";
import { decisionRegions } from "../draw/shading.js";
import { transport } from "../draw/transport.js";
import { range, sum } from "../numbers.js";

/** @param {HTMLElement} root @param {Send} send */
export function raceView(root, send) {
  /** @type {RaceFrame} */
  let frame;
  /** @type {number | null} */
  let pointed = null;
  const yourTurn = () => frame.playing && frame.step < frame.budget;

  const pictures = ["Left", "Right"].map((side) => plane(`${side} side's labels and predictions`));
  const boxes = pictures.map((picture) => panel("", picture.element));

  /** @param {number | null} row */
  function point(row) {
    pointed = row;
    pictures[0].highlight(row !== null && ring(placeOf(frame.scene, row), 2.6, "sx-next"));
  }
  picker(pictures[0], {
    candidates: () => ({
      scene: frame.scene,
      rows: yourTurn() ? unlabeled(frame.scene, frame.sides[0].labeled) : [],
      current: pointed,
    }),
    point,
    choose: (row) => send(pick(frame, row)),
  });

  const player = transport(send);
  const status = html("p", { class: "sx-status", role: "status" });
  const [legend, plot] = [html("div", { class: "sx-legend" }), html("div", { class: "sx-body" })];
  const sides = boxes.map(({ element }) => element);
  root.append(player.element, status, html("div", { class: "sx-sides" }, ...sides, legend, plot));

  return (/** @type {RaceFrame} */ shown) => {
    frame = shown;
    const { scene, step } = frame;
    const finished = step === frame.budget;
    const curves = frame.sides.map(({ curve }) => curve);
    const graph = accuracyChart(frame, curves);
    frame.sides.forEach(({ strategy, name, labeled, regions, curve }, i) => {
      const style = strategyStyle(strategy);
      const rows = unlabeled(scene, labeled);
      const accuracy = html("b", {}, percent(curve[step]));
      boxes[i].label([lineIcon(style), html("span", {}, name), accuracy]);
      pictures[i].draw(
        ...decisionRegions(regions, scene.classes.length),
        ...(finished ? markers(scene, rows, 0.8, "sx-revealed") : [dots(scene, rows, () => 0.7)]),
        ...markers(scene, labeled, 1.7, "sx-labeled"),
        step > 0 && ring(placeOf(scene, labeled[step + 1]), 3.6, "sx-pointed"),
      );
      graph.line(range(step + 1), curve, style);
      graph.mark([step, curve[step]], style.color);
    });
    pictures[0].operate(frame.playing ? PICKER_KEYS : "");
    pictures[0].element.classList.toggle("sx-turn", yourTurn());
    fill(plot, graph.element);
    fill(status, ...commentary(frame));
    fill(
      legend,
      ...classKeys(scene),
      key(circleIcon("sx-dots", 2.5), finished ? "unlabeled, now in its true colour" : "unlabeled"),
      key(circleIcon("sx-pointed", 6), "latest label"),
      key(false, `The tint is the prediction, scored ${measuredOn(scene)}.`),
    );
    player.show(frame, frame.last_step);
    const free = pointed !== null && yourTurn() && !frame.sides[0].labeled.includes(pointed);
    point(free ? pointed : null);
  };
}

/** @param {RaceFrame} frame @returns {Child[]} */
function commentary({ sides, step, budget, playing }) {
  const [left, right] = sides;
  if (step === 0) {
    return playing
      ? [
          html("b", {}, "Your move. "),
          `Choose a grey dot on the left to buy its label. ${right.name} buys one too.`,
        ]
      : ["Both sides start from the same two labels. Press Play."];
  }
  const lead = left.curve[step] - right.curve[step];
  const ahead = lead > 0 ? left : right;
  const you = ahead.strategy === "you";
  const by = ` by ${(100 * Math.abs(lead)).toFixed(1)} points. `;
  if (step < budget) {
    const standing = lead === 0 ? "Level. " : `${ahead.name} ${you ? "lead" : "leads"}${by}`;
    return [html("b", {}, standing), playing && `Choose again: ${budget - step} to go.`];
  }
  const [first, second] = sides.map(
    ({ name, curve }) => `${name} ${percent(sum(curve) / curve.length)}`,
  );
  return [
    html("b", {}, lead === 0 ? "A draw. " : `${ahead.name} ${you ? "win" : "wins"}${by}`),
    `Averaged over the run: ${first}, ${second}.`,
  ];
}
