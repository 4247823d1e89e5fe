// A maze and its walk. A repeat such as (LR)*500000 is shown once, and counted in full.

import { STEPS, between, gridOf } from "./surface.js";
import { number } from "./words.js";

const WALL_PIXEL = [110, 120, 135, 150];
const TRAIL_PIXEL = [245, 140, 11, 255];
const NEVER = 2 ** 31 - 1;

function walkOf(solution) {
  const repeats = []; // the frame at which each ends, and the steps that are not shown
  let dropped = 0;
  const letters = solution.replace(/\((\w+)\)\*(\d+)/g, (whole, run, times, at) => {
    repeats.push({
      end: at - dropped + run.length,
      hidden: BigInt(run.length) * (BigInt(times) - 1n),
    });
    dropped += whole.length - run.length;
    return run;
  });
  const stepsAt = (frame) =>
    repeats.reduce((sum, { end, hidden }) => (end <= frame ? sum + hidden : sum), BigInt(frame));
  return { letters, stepsAt };
}

export function mazeScene({ puzzle, solution, time, answer }) {
  const steps = time ?? answer ?? 0;
  const grid = gridOf(puzzle);
  const { rows, cols } = grid;
  const [start, door] = [grid.placeOf("S"), grid.placeOf("D")];
  const { letters, stepsAt } = walkOf(solution ?? "");
  let [row, col] = start;
  let taken = 0;

  function seek(frame) {
    while (taken !== frame) {
      const sign = taken < frame ? 1 : -1;
      const step = STEPS[letters[sign > 0 ? taken++ : --taken]];
      row += sign * step[0];
      col += sign * step[1];
    }
  }

  /** Each stretch of the walk is drawn once, however often it is walked. */
  function trailOf(surface) {
    const firstVisit = new Int32Array(surface.blockRows * surface.blockCols).fill(NEVER);
    const stretches = new Map();
    seek(0);
    for (let frame = 1; frame <= letters.length; frame++) {
      const fromRow = row;
      const fromCol = col;
      seek(frame);
      const block = surface.blockOf(row, col);
      if (firstVisit[block] === NEVER) firstVisit[block] = frame;
      if (!surface.isDetailed) continue;
      const middle = (fromRow + row) * 2 * cols + fromCol + col;
      if (!stretches.has(middle))
        stretches.set(middle, { frame, line: [fromRow, fromCol, row, col] });
    }
    return { firstVisit, stretches: [...stretches.values()] };
  }

  function painter(surface) {
    const { cell } = surface;
    const [floor, wall, light] = ["card", "unsolvable", "light"].map(surface.colour);
    surface.clear();
    if (surface.isDetailed)
      surface.eachCell((r, c) => surface.square(r, c, grid.at(r, c) === "X" ? wall : floor));
    else surface.blocks((r, c) => grid.at(r, c) === "X" && WALL_PIXEL);
    const restore = surface.keep();
    const { firstVisit, stretches } = trailOf(surface);

    return (time) => {
      seek(Math.floor(time));
      const [down, right] = STEPS[letters[taken]] ?? [0, 0];
      const walker = [between(row, row + down, time % 1), between(col, col + right, time % 1)];
      restore();
      if (surface.isDetailed) {
        const walked = stretches.filter(({ frame }) => frame <= time).map(({ line }) => line);
        surface.lines([...walked, [row, col, ...walker]], Math.max(2, cell / 7), light);
      } else {
        surface.blocks((_row, _col, block) => firstVisit[block] <= time && TRAIL_PIXEL);
      }
      const radius = Math.max(6, cell * 0.3);
      if (letters) surface.disc(...walker, 1.35 * radius, light); // larger, so that it shows round S and D
      for (const [place, letter] of [
        [start, "S"],
        [door, "D"],
      ]) {
        surface.disc(...place, radius, surface.colour("accent"));
        surface.text(...place, letter, radius * 1.2, surface.colour("on-accent"));
      }
    };
  }

  const label = (frame) => `Step ${number(stepsAt(frame))} of ${number(steps)}`;

  return { rows, cols, frames: letters.length, label, painter, opensAtEnd: true };
}
