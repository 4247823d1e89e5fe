// A page of results as a table. A column with nothing in it is left out.

import { changed, current, go, repaged } from "./address.js";
import { badge, h } from "./dom.js";
import { cut, number } from "./words.js";

const code = (text) => text && h("code", text);
const isAboutTrouble = () => ["undecided", "invalid", "failed"].includes(current().status);
const linkTo = (row) => changed({ position: row.position });

const LONGEST_MOVES = 160;

/** The fields that a batch has only if it asked for them, each with its label and its look. */
export const ASKED = [
  ["next_moves", "Best moves", (moves) => code(cut(moves, LONGEST_MOVES))],
  ["solution_count", "Solutions", number],
  ["reason", "Reason", String],
  ["nodes", "Nodes", number],
  ["seconds", "Seconds", number],
  ["steps", "Legal moves", number],
  ["excess", "Excess", number],
];

const COLUMNS = [
  [
    "position",
    "#",
    (row) => h("a", { href: linkTo(row), "data-key": `row-${row.position}` }, number(row.position)),
  ],
  ["id", "Id", (row) => row.id],
  ["source", "Source", (row) => isAboutTrouble() && code(row.source)],
  ["verdict", "Verdict", (row) => row.verdict && badge(row.verdict)],
  ["message", "Message", (row) => (isAboutTrouble() || row.verdict) && row.message],
  ["status", "Status", statusOf],
  ["answer", "Answer", answerOf],
  ...ASKED.map(([name, label, cell]) => [
    name,
    label,
    (row) => row[name] != null && cell(row[name]),
  ]),
  ["kind", "Kind", (row) => row.kind && [row.kind, " ", h("span.muted", row.size)]],
  ["metric", "Metric", (row) => row.metric],
  ["puzzle", "Puzzle", (row) => code(row.puzzle)],
  ["solution", "Solution", (row) => row.status === "solved" && code(row.solution)],
  ["extra", "Your fields", (row) => row.extra],
];

function statusOf(row) {
  const word = row.optimal === false && row.status === "solved" ? "unproven" : row.status;
  return row.verdict ? h("span.muted", word) : badge(word);
}

function answerOf(row) {
  if (row.answer === null) return null;
  if (row.optimal !== false) return number(row.answer);
  return h(
    "span.unproven",
    { title: `Not proven: at least ${number(row.lower_bound)}` },
    `≤ ${number(row.answer)}`,
  );
}

export function table(rows) {
  const columns = COLUMNS.filter(([, , cell]) => rows.some(cell));
  const body = rows.map((row) => {
    const attributes = {
      "data-position": row.position,
      "aria-current": String(row.position) === current().position,
      onclick: (event) => event.target.closest("a") || String(getSelection()) || go(linkTo(row)),
    };
    return h(
      "tr",
      attributes,
      columns.map(([name, , cell]) => h("td", { class: `column-${name}` }, cell(row))),
    );
  });
  return h("table", h("thead", h("tr", columns.map(heading))), h("tbody", body));
}

function heading([name, label]) {
  const { sort = "position", descending } = current();
  const order = sort === name ? (descending === "true" ? "descending" : "ascending") : null;
  const href = repaged({
    sort: name === "position" ? null : name,
    descending: order === "ascending",
  });
  const link = h("a", { href, "data-key": `sort-${name}`, title: `Sort by ${name}` }, label);
  return h("th", { class: `column-${name}`, scope: "col", "aria-sort": order }, link);
}
