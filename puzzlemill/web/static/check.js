// Checks: the part of the form that asks for one, and a graded solution played beside ours.

import { badge, field, fill, h, select } from "./dom.js";
import { player } from "./player.js";
import { cut, number } from "./words.js";

const LONGEST_CLAIM = 160;
const NOTATIONS = {
  "": "The blank's directions",
  tile: "The tiles' directions",
  compact: "The tiles', with counts",
  numbers: "The tiles' numbers",
};
const REQUIREMENTS = {
  moves: "Require moves",
  solvable: "Require solvable",
  unique: "Require no repeats",
  "one-solution": "Require one solution",
};

/** Its controls have no names, so they are not among the options for reading the file. */
export function checkFields() {
  const columns = h("datalist", { id: "columns" });
  const column = () => h("input", { list: "columns", autocomplete: "off" });
  const box = () => h("input", { type: "checkbox" });
  const tick = (label, control) => h("label.check", control, label);
  const [answer, solution, extract, symmetric] = [column(), column(), box(), box()];
  const [output, moves] = [h("input", { type: "file" }), select(null, NOTATIONS)];
  const required = Object.keys(REQUIREMENTS).map((name) => [name, box()]);
  const element = h(
    "details.grading",
    h("summary.muted", "Grade answers"),
    h(
      "div.fields",
      field("Column with the answers", answer),
      field("Column with the moves", solution),
      h("label.wide", "Or a program's output: a text file, or a zip of .out files", output),
      field("Moves are written as", moves),
      tick("Find them in free text", extract),
      required.map(([name, control]) => tick(REQUIREMENTS[name], control)),
      tick("Mirror images are repeats", symmetric),
      columns,
    ),
  );
  const options = () => ({
    answer_column: answer.value,
    solution_column: solution.value,
    moves: moves.value,
    extract: extract.checked,
    symmetric: symmetric.checked,
    require: required.flatMap(([name, control]) => (control.checked ? name : [])).join(),
  });
  return {
    element,
    options,
    output: () => output.files[0],
    isAsked: () => output.files.length > 0 || Object.values(options()).some(Boolean),
    offer: (names) =>
      fill(
        columns,
        names.map((value) => h("option", { value })),
      ),
  };
}

/** `graded` has the legal part of the solution that was given, and how it ends. */
export function comparison(result, graded, sceneOf, signal) {
  const theirs = sceneOf({ ...result, solution: graded.solution });
  const stopsAt = graded.wasted_move ?? theirs.frames;
  const trouble = troubleOf(graded);
  const label = (frame) => (frame === stopsAt && trouble) || theirs.label(frame);
  const side = (heading, scene) => h("div.stack", h("h3.row", heading), player(scene, signal));
  const pair = h(
    "div.pair",
    side(["Graded", badge(result.verdict)], { ...theirs, label, stopsAt, isFaulty: !!trouble }),
    side("Ours", sceneOf(result)),
  );
  const playBoth = () => pair.querySelectorAll("[aria-label=Play]").forEach((one) => one.click());
  const bothMove = theirs.frames > 0 && Boolean(result.solution);
  return [pair, bothMove && h("button", { onclick: playBoth }, "Play both")];
}

function troubleOf({ wasted_move: wasted, fault, length, arrived }) {
  if (wasted) return `Move ${number(wasted)} is the first that no shortest solution makes`;
  if (fault) return `Move ${number(BigInt(length) + 1n)}: ${fault}`;
  return !arrived && "The moves end here, and it is not solved";
}

export const claimsOf = (graded) => [
  ["Answer given", graded?.answer && cut(graded.answer, LONGEST_CLAIM)],
  ["Moves given", graded?.written && h("code", cut(graded.written, LONGEST_CLAIM))],
];
