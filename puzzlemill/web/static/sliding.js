// A sliding board. A tile's colour comes from its place in the goal, so order shows at any size.

import { STEPS, between } from "./surface.js";
import { number } from "./words.js";

const CORNERS = [
  [10, 150, 128],
  [22, 128, 214],
  [72, 70, 190],
  [200, 60, 140],
];
const SMALLEST_DIGITS = 7;

const tilesOf = (text) => Int32Array.from(text.match(/\d+/g), Number);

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

function coloursOf(goal, rows, cols) {
  const colours = new Array(goal.length);
  goal.forEach((tile, cell) => {
    const [down, across] = [
      Math.floor(cell / cols) / (rows - 1 || 1),
      (cell % cols) / (cols - 1 || 1),
    ];
    const mix = (part) =>
      between(
        ...[0, 2].map((at) => between(CORNERS[at][part], CORNERS[at + 1][part], across)),
        down,
      );
    colours[tile] = [mix(0), mix(1), mix(2), 255];
  });
  return colours;
}

export function slidingScene({ puzzle, goal, solution }) {
  const tiles = tilesOf(puzzle);
  const cols = puzzle.slice(0, puzzle.indexOf("/")).split(" ").length;
  const rows = tiles.length / cols;
  const moves = solution ?? "";
  const colours = coloursOf(goalTiles(goal, rows, cols), rows, cols);
  const shifts = Object.fromEntries(
    Object.entries(STEPS).map(([letter, [down, right]]) => [letter, down * cols + right]),
  );
  let blank = tiles.indexOf(0);
  let made = 0;

  function seek(frame) {
    while (made !== frame) {
      const to = made < frame ? blank + shifts[moves[made++]] : blank - shifts[moves[--made]];
      tiles[blank] = tiles[to];
      tiles[(blank = to)] = 0;
    }
  }

  const painter = (surface) => (time) => {
    seek(Math.floor(time));
    surface.clear();
    if (!surface.isDetailed) {
      surface.blocks((row, col) => tiles[row * cols + col] && colours[tiles[row * cols + col]]);
      return surface.disc(Math.floor(blank / cols), blank % cols, 3, "#fff");
    }
    const share = (1 - Math.cos(Math.PI * (time % 1))) / 2;
    const [down, right] = STEPS[moves[made]] ?? [0, 0];
    const digits = surface.cell * Math.min(0.42, 1.1 / String(tiles.length - 1).length);
    surface.eachCell((row, col) => {
      const tile = tiles[row * cols + col];
      if (!tile) return;
      const slid = row * cols + col === blank + shifts[moves[made]] ? share : 0;
      const place = [row - down * slid, col - right * slid];
      surface.square(...place, `rgb(${colours[tile].slice(0, 3)})`);
      if (digits >= SMALLEST_DIGITS) surface.text(...place, tile, digits, "#fff");
    });
  };

  function label(frame) {
    if (!frame) return `The start · ${number(moves.length)} to go`;
    seek(frame);
    const move = moves[frame - 1];
    const way = { U: "down", D: "up", L: "right", R: "left" }[move];
    return `Move ${number(frame)} of ${number(moves.length)} · tile ${tiles[blank - shifts[move]]} slides ${way}`;
  }

  return { rows, cols, frames: moves.length, label, painter };
}
