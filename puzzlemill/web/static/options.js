// The rules and options of a new batch.

import { field, h, select } from "./dom.js";
import { timeLimitField } from "./progress.js";
import { KINDS } from "./words.js";

const GOALS = {
  "": "Blank last",
  "blank-first": "Blank first",
  snail: "Snail",
  own: "Another board…",
};
const METRICS = { "": "One tile", multi: "A line of tiles" };
const FIELDS = { next_moves: "List best first moves", solution_count: "Count best solutions" };

export function optionFields(abilities) {
  const ownGoal = h(
    "label.wide",
    { hidden: true },
    "The goal board: numbers may repeat, and ? is any tile",
    h("input", { name: "own_goal", placeholder: "1 2 3/8 0 4/7 6 5" }),
  );
  const goal = select("goal", GOALS);
  goal.addEventListener("change", () => {
    ownGoal.hidden = goal.value !== "own";
    ownGoal.control.required = !ownGoal.hidden;
  });
  const text = (label, name, placeholder, more) =>
    field(label, h("input", { name, placeholder, ...more }));
  const check = (label, name, value = "true") =>
    h("label.check", h("input", { type: "checkbox", name, value }), label);
  const formats = Object.fromEntries(abilities.formats.map((name) => [name, name]));
  return [
    h(
      "div.fields",
      field("Goal of boards", goal),
      field("A move slides", select("metric", METRICS)),
      ownGoal,
      Object.entries(FIELDS).map(([name, label]) => check(label, "with", name)),
      timeLimitField(10),
      text("Steps in a maze", "time", "its own, or shortest"),
      check("No revisits", "no_revisit"),
    ),
    h(
      "details",
      h("summary.muted", "More options"),
      h(
        "div.fields",
        text("Name", "name", "the file's", { maxlength: 200 }),
        text("Priority", "priority", "0", { type: "number" }),
        field("Kind", select("kind", { "": "Detect", ...KINDS })),
        field("Format", select("format", { "": "Detect", ...formats })),
        text("Size of flat boards", "size", "such as 3x4"),
        text("Column with the puzzle", "column", "detect"),
        text("Column with the goal", "goal_column", "detect"),
        check("Each board is followed by its goal", "pairs"),
        text("Encoding", "encoding", "detect"),
        check("Refuse repairs", "strict"),
      ),
    ),
  ];
}
