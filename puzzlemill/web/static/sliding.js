// A sliding board. A tile's colour comes from its place in the goal, so order shows at any size.
// Alike tiles share a colour, and a tile that the goal does not name has none.

import { STEPS, between } from "./surface.js";
import { number, plural } from "./words.js";

const CORNERS = [
  [10, 150, 128],
  [22, 128, 214],
  [72, 70, 190],
  [200, 60, 140],
];
const SMALLEST_DIGITS = 7;
const MOST_LISTED = 3; // tiles of one move; more are only counted
const ANY = -1; // a goal's `?`
const UNNAMED = [150, 150, 145, 90];
const WAYS = { U: "down", D: "up", L: "right", R: "left" }; // the tiles', for the blank's letters

const tilesOf = (text) =>
  Int32Array.from(text.match(/\d+|\?/g), (tile) => (tile === "?" ? ANY : Number(tile)));

function goalTiles(goal, rows, cols) {
  const size = rows * cols;
  if (goal === "blank-last")
    return Int32Array.from({ length: size }, (_, cell) => (cell + 1) % size);
  if (goal === "blank-first") return Int32Array.from({ length: size }, (_, cell) => cell);
  if (goal !== "snail") return tilesOf(goal);
  const tiles = new Int32Array(size);
  for (let tile = 1, row = 0, col = 0, down = 0, right = 1; tile < size; tile++) {
    tiles[row * cols + col] = tile;
    const isInside = row + down >= 0 && row + down < rows && col + right >= 0 && col + right < cols;
    if (!isInside || tiles[(row + down) * cols + col + right]) [down, right] = [right, -down];
    [row, col] = [row + down, col + right];
  }
  return tiles;
}

const blend = (from, to, share) => from.map((part, at) => between(part, to[at], share));

/** By tile. Alike tiles have no one home, so their numbers are spread along a ramp. */
function coloursOf(goal, rows, cols) {
  const named = goal.filter((tile) => tile > 0);
  const distinct = [...new Set(named)];
  const colours = [];
  if (distinct.length < named.length) {
    distinct.forEach((tile, rank) => {
      const place = (3 * rank) / (distinct.length - 1 || 1);
      const corner = Math.min(2, Math.floor(place));
      colours[tile] = [...blend(CORNERS[corner], CORNERS[corner + 1], place - corner), 255];
    });
    return colours;
  }
  goal.forEach((tile, cell) => {
    if (tile <= 0) return;
    const across = (cell % cols) / (cols - 1 || 1);
    const [top, bottom] = [0, 2].map((at) => blend(CORNERS[at], CORNERS[at + 1], across));
    colours[tile] = [...blend(top, bottom, Math.floor(cell / cols) / (rows - 1 || 1)), 255];
  });
  return colours;
}

/** Where each move begins among the blank's steps, and then where the last one ends. */
function movesIn(steps, metric) {
  const starts = [];
  for (let at = 0; at <= steps.length; at++)
    if (metric !== "multi" || !at || steps[at] !== steps[at - 1]) starts.push(at);
  return starts;
}

export function slidingScene({ puzzle, goal, metric, solution }) {
  const tiles = tilesOf(puzzle);
  const cols = puzzle.slice(0, puzzle.indexOf("/")).split(" ").length;
  const rows = tiles.length / cols;
  const steps = solution ?? "";
  const starts = movesIn(steps, metric);
  const frames = starts.length - 1;
  const colours = coloursOf(goalTiles(goal, rows, cols), rows, cols);
  const widest = String(tiles.reduce((most, tile) => Math.max(most, tile), 0)).length;
  const shifts = Object.fromEntries(
    Object.entries(STEPS).map(([letter, [down, right]]) => [letter, down * cols + right]),
  );
  let blank = tiles.indexOf(0);
  let made = 0;

  /** Returns the cells whose tiles slide in the next move, the nearest to the blank first. */
  function seek(frame) {
    const wanted = starts[frame];
    while (made !== wanted) {
      const to = made < wanted ? blank + shifts[steps[made++]] : blank - shifts[steps[--made]];
      tiles[blank] = tiles[to];
      tiles[(blank = to)] = 0;
    }
    const length = frame < frames ? starts[frame + 1] - made : 0;
    return Array.from({ length }, (_, at) => blank + (at + 1) * shifts[steps[made]]);
  }

  const painter = (surface) => (time) => {
    const sliding = new Set(seek(Math.floor(time)));
    surface.clear();
    if (!surface.isDetailed) {
      surface.blocks((row, col) => {
        const tile = tiles[row * cols + col];
        return tile && (colours[tile] ?? UNNAMED);
      });
      return blank >= 0 && surface.disc(Math.floor(blank / cols), blank % cols, 3, "#fff");
    }
    const share = (1 - Math.cos(Math.PI * (time % 1))) / 2;
    const [down, right] = STEPS[steps[made]] ?? [0, 0];
    const digits = surface.cell * Math.min(0.42, 1.1 / widest);
    const faint = surface.colour("muted");
    surface.eachCell((row, col) => {
      const tile = tiles[row * cols + col];
      if (!tile) return;
      const slid = sliding.has(row * cols + col) ? share : 0;
      const place = [row - down * slid, col - right * slid];
      const [red, green, blue, alpha] = colours[tile] ?? UNNAMED;
      surface.square(...place, `rgb(${red} ${green} ${blue} / ${alpha / 255})`);
      if (digits < SMALLEST_DIGITS) return;
      surface.text(...place, tile === ANY ? "?" : tile, digits, colours[tile] ? "#fff" : faint);
    });
  };

  function label(frame) {
    if (!frame) return `The start · ${number(frames)} to go`;
    const moved = seek(frame - 1).map((cell) => tiles[cell]);
    const several =
      moved.length > MOST_LISTED ? plural(moved.length, "tile") : `tiles ${moved.join(", ")}`;
    const what = moved.length > 1 ? `${several} slide` : `tile ${moved[0]} slides`;
    return `Move ${number(frame)} of ${number(frames)} · ${what} ${WAYS[steps[made]]}`;
  }

  return { rows, cols, frames, label, painter };
}

/** A goal that has no name, as a scene with no moves. */
export const goalScene = (goal) =>
  goal.includes("/") && { ...slidingScene({ puzzle: goal, goal }), subject: "The goal" };
