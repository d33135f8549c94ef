// Heat maps with their colour bars, and decision regions.

import { clamp, range } from "../numbers.js";
import { contour } from "./contours.js";
import { html, path } from "./dom.js";
import { classColour } from "./marks.js";

const BANDS = 10;

/** The panel's own hue, from none in band 0 to full in the top band. @param {number} band */
const shade = (band) =>
  `color-mix(in oklab, var(--sx-heat) ${(100 * band) / (BANDS - 1)}%, var(--sx-plot))`;

/** Shade from nothing at 0 to full at `top`. @param {Floats} values @param {number} top */
export function heatMap(values, top) {
  if (!(top > 0)) return [];
  return range(BANDS - 1).map((i) =>
    path(contour(values, (top * (i + 1)) / BANDS), "sx-band", `fill:${shade(i + 1)}`),
  );
}

/** @param {string} left @param {string} right @param {boolean} fading from full to none */
export function colourBar(left, right, fading = false) {
  const swatches = range(BANDS).map((i) =>
    html("i", { style: `background:${shade(fading ? BANDS - 1 - i : i)}` }),
  );
  return [html("span", {}, left), html("div", {}, ...swatches), html("span", {}, right)];
}

/** Tint each place by its leading class. @param {Floats} logK @param {number} nClasses */
export function decisionRegions(logK, nClasses) {
  const n = logK.length / nClasses;
  return range(nClasses).map((c) => {
    const lead = new Float64Array(n);
    for (let i = 0; i < n; i++) {
      let rival = -Infinity;
      for (let other = 0; other < nClasses; other++) {
        if (other !== c) rival = Math.max(rival, logK[other * n + i]);
      }
      lead[i] = clamp(logK[c * n + i] - rival, -1e9, 1e9); // a class with no label is at -Infinity
    }
    return path(contour(lead, 0), "sx-region", `color:${classColour(c)}`);
  });
}
