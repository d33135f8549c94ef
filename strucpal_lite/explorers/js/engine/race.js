// The twin of engines/race.py.

import { forgetPicks, run } from "./run.js";
import { spaces } from "./space.js";

/** @type {Record<string, [KernelName, string]>} */
const RECIPES = {
  mcpal: ["rbf", "parzen"],
  strucpal: ["rwm", "mixture"],
  uncertainty: ["rbf", "uniform"],
  random: ["rbf", "uniform"],
};

/** @param {LearningData} data @returns {Engine} */
export function raceEngine({ scenes, budget, names }) {
  const spaceOf = spaces(scenes);
  /** The race waits for the reader. @param {State} state */
  const lastStep = (state) => (state.left === "you" ? state.picks.length : budget);
  return {
    settle(before, change) {
      /** @type {State} */
      const state = { ...before, ...forgetPicks(change), ...change };
      return { ...state, step: Math.min(state.step, lastStep(state)) };
    },

    /** @returns {RaceFrame} */
    frame(state) {
      const { dataset, relative_gamma, seed, step, picks } = state;
      const judge = spaceOf(dataset, "rbf");
      const sides = [state.left, state.right].map((side) => {
        const strategy = side === "you" ? "random" : side; // the reader overrules every query
        const [kernel, density] = RECIPES[strategy];
        const space = spaceOf(dataset, kernel);
        const gamma = space.gamma(relative_gamma);
        const settings = { strategy, density, gamma, max_labels: 2, seed };
        const { labeled } = run(space, settings, step, side === "you" ? picks : []);
        return {
          strategy: side,
          name: names[side],
          labeled,
          regions: judge.regions(labeled, judge.gamma(relative_gamma)),
          curve: judge.curve(labeled, judge.gamma(relative_gamma)),
        };
      });
      return {
        scene: judge.scene.picture,
        playing: state.left === "you",
        step,
        last_step: lastStep(state),
        budget,
        picks,
        sides,
        idle: [],
      };
    },
  };
}
