// A mirror grid. Each frame takes the beam to one more mirror, and the last to the target.

import { between, gridOf } from "./surface.js";
import { number } from "./words.js";

const MIRROR_PIXEL = [128, 138, 150, 170];

export function mirrorsScene({ puzzle, solution }) {
  const grid = gridOf(puzzle);
  const { rows, cols } = grid;
  const used = (solution?.match(/\d+,\d+/g) ?? []).map((place) =>
    place.split(",").map((n) => n - 1),
  );
  // The beam enters and leaves at the edges, half a cell beyond the outer cells' middles.
  const [entry, target] = [
    [0, -0.5],
    [rows - 1, cols - 0.5],
  ];
  // A graded solution may branch, or stop short. Each line is lit from its first mirror.
  const [rowLitFrom, colLitFrom] = [new Map([[0, entry]]), new Map()];
  const legs = used.map((place) => {
    const [row, col] = place;
    const from = rowLitFrom.get(row) ?? colLitFrom.get(col);
    if (!rowLitFrom.has(row)) rowLitFrom.set(row, place);
    if (!colLitFrom.has(col)) colLitFrom.set(col, place);
    return [from, place];
  });
  const arrives = solution !== null && rowLitFrom.has(rows - 1);
  if (arrives) legs.push([rowLitFrom.get(rows - 1), target]);
  const frames = legs.length;

  function painter(surface) {
    const { cell } = surface;
    const [floor, unused, accent, light] = ["card", "edge", "accent", "light"].map(surface.colour);
    surface.clear();
    if (surface.isDetailed) {
      surface.eachCell((row, col) => {
        surface.square(row, col, floor);
        if (grid.at(row, col) === "#") surface.diamond(row, col, 0.28 * cell, unused);
      });
    } else {
      surface.blocks((row, col) => grid.at(row, col) === "#" && MIRROR_PIXEL);
    }
    const restore = surface.keep();
    const width = Math.max(2, cell / 12);

    return (time) => {
      const reached = Math.floor(time);
      const beam = legs.slice(0, Math.ceil(time)).map(([from, to], at) => {
        const share = Math.min(1, time - at);
        return [...from, ...from.map((value, axis) => between(value, to[axis], share))];
      });
      restore();
      if (surface.isDetailed) surface.lines(beam, 3 * width, `${light}44`);
      surface.lines(beam, width, light);
      for (const place of surface.isDetailed ? used.slice(0, reached) : []) {
        surface.diamond(...place, 0.46 * cell, accent);
        surface.diamond(...place, 0.16 * cell, light);
      }
      const radius = Math.min(7, Math.max(4, cell / 5));
      surface.disc(...entry, radius, light);
      surface.disc(...target, radius, surface.colour("ink"));
      const isLit = arrives && time === frames;
      surface.disc(...target, radius / 2, isLit ? light : surface.colour("card"));
    };
  }

  function label(frame) {
    if (!frame) return "The beam enters the first row";
    if (frame > used.length) return "The beam travels along the last row";
    const [row, col] = used[frame - 1];
    return `Mirror ${number(frame)} of ${number(used.length)} · row ${number(row + 1)}, column ${number(col + 1)}`;
  }

  return { rows, cols, frames, label, painter, opensAtEnd: true };
}
