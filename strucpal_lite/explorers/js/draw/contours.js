// Marching squares. Shading is drawn as outlines, so it is sharp at any size and takes CSS colours.

import { at } from "./dom.js";

/**
 * An SVG path around all places where a square grid of values is at least `level`.
 * The grid spans the square 0..100, with its first row at the bottom.
 * @param {Floats} values @param {number} level
 */
export function contour(values, level) {
  // A border of outside nodes closes every outline, just beyond the picture's edge.
  const n = Math.sqrt(values.length);
  const width = n + 2;
  const inside = new Uint8Array(width * width);
  for (let row = 0; row < n; row++) {
    for (let column = 0; column < n; column++) {
      if (values[row * n + column] >= level) inside[(row + 1) * width + column + 1] = 1;
    }
  }

  // The edge from a node to its right neighbour is 2 * node; the one upwards is 2 * node + 1.
  /** @type {Map<number, number>} */
  const following = new Map();
  for (let node = 0; node < width * (width - 1) - 1; node++) {
    const up = node + width;
    if ((inside[node] + inside[node + 1] + inside[up] + inside[up + 1]) % 4 === 0) continue;
    const corners = [node, node + 1, up + 1, up].map((corner) => inside[corner]);
    const edges = [2 * node, 2 * node + 3, 2 * up, 2 * node + 1];
    for (let side = 0; side < 4; side++) {
      if (corners[side] || !corners[(side + 1) % 4]) continue;
      let exit = side + 1; // going round the cell, an outline joins each way in to the next way out
      while (corners[(exit + 1) % 4]) exit++;
      following.set(edges[side], edges[exit % 4]);
    }
  }

  /** @param {number} edge @returns {Point} */
  function crossing(edge) {
    const upwards = edge % 2;
    const [column, row] = [((edge >> 1) % width) - 1, Math.floor((edge >> 1) / width) - 1];
    const along = upwards ? row : column;
    const a = values[row * n + column];
    const b = values[row * n + column + (upwards ? n : 1)];
    const t = along < 0 ? 0 : along === n - 1 ? 1 : (level - a) / (b - a);
    const [x, y] = upwards ? [column, row + t] : [column + t, row];
    return [(100 * x) / (n - 1), 100 - (100 * y) / (n - 1)];
  }

  let d = "";
  for (const first of following.keys()) {
    for (let edge = first, next; (next = following.get(edge)) !== undefined; edge = next) {
      d += (edge === first ? "M" : "L") + at(crossing(edge));
      following.delete(edge);
    }
    d += "Z";
  }
  return d;
}
