// The puzzle that is open: its answer, its picture and its facts.

import { changed, current, go } from "./address.js";
import { claimsOf, comparison } from "./check.js";
import { badge, fill, h } from "./dom.js";
import { mazeScene } from "./maze.js";
import { mirrorsScene } from "./mirrors.js";
import { player } from "./player.js";
import { call, latestOnly } from "./server.js";
import { goalScene, slidingScene } from "./sliding.js";
import { ASKED } from "./table.js";
import { UNITS, cut, number, plural } from "./words.js";

const SCENES = { sliding: slidingScene, mirrors: mirrorsScene, maze: mazeScene };
const LONGEST_FACT = 160;
const MOST_FIELDS = 50;

export function puzzlePanel(batch, signal) {
  const element = h("section.card.puzzle", {
    hidden: true,
    tabindex: -1,
    "aria-label": "The open puzzle",
  });
  const nextSignal = latestOnly(signal);
  const nextPlayerSignal = latestOnly(signal);
  let position;
  let result = null;

  element.addEventListener(
    "keydown",
    (event) => event.key === "Escape" && go(changed({ position: null })),
  );

  async function load() {
    const loadSignal = nextSignal();
    const path = `api/batches/${batch}/results/${encodeURIComponent(position)}`;
    const found = await call(path, {}, { signal: loadSignal }).catch((error) => ({
      error: error.message,
    }));
    const place = `${batch}/${encodeURIComponent(position)}`;
    const graded =
      found.verdict &&
      (await call(`page/graded/${place}`, {}, { signal: loadSignal }).catch(() => null));
    if (loadSignal.aborted || (result && outcomeOf(result) === outcomeOf(found))) return;
    result = found;
    const close = h(
      "button.plain",
      { "aria-label": "Close the puzzle", onclick: () => go(changed({ position: null })) },
      "Close",
    );
    const title = h(
      "h2",
      `#${cut(position, 20)} `,
      result.id && h("span.muted", cut(result.id, 60)),
    );
    const body = result.error
      ? [h("p.notice", result.error)]
      : bodyOf(result, graded, { path, place }, nextPlayerSignal());
    element.replaceChildren(h("div.row.spread", title, close), ...body.flat().filter(Boolean));
  }

  async function update() {
    if (position === current().position) return;
    const closed = position;
    position = current().position;
    result = null;
    nextPlayerSignal();
    element.hidden = !position;
    if (!position) return document.querySelector(`[data-key="row-${CSS.escape(closed)}"]`)?.focus();
    if (!closed) fill(element, h("p.empty", "Loading…"));
    await load();
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }

  /** Only a result that is missing, or that a retry can better, is asked for again. */
  const reload = () =>
    result &&
    (result.error || result.optimal === false || ["undecided", "failed"].includes(result.status)) &&
    load();

  return { element, update, reload };
}

const outcomeOf = (result) =>
  [result.error, result.status, result.answer, result.lower_bound].join();

function bodyOf(result, graded, addresses, signal) {
  const sceneOf = result.status !== "invalid" && SCENES[result.kind];
  const scene = sceneOf && sceneOf(result);
  const tone = result.verdict ?? (result.status === "solved" ? "undecided" : result.status);
  const isCompared = scene && graded?.solution != null;
  return [
    h("div.row.spread.verdict", verdictOf(result)),
    result.message && h("p.notice", { class: tone }, result.message),
    isCompared ? comparison(result, graded, sceneOf, signal) : scene && player(scene, signal),
    facts(result, scene, graded, addresses, signal),
  ];
}

function pictureLinks(result, place) {
  const download = `batch-${place.replace("/", "-")}.svg`;
  const link = (label, query) => h("a", { href: `page/picture/${place}${query}`, download }, label);
  return [link("SVG", ""), result.solution && [" · ", link("Animated SVG", "?animate=true")]];
}

function verdictOf({ status, kind, answer, optimal, lower_bound: bound }) {
  if (status !== "solved") {
    const words = {
      unsolvable: "No solution",
      undecided: "Out of time",
      invalid: "Not a puzzle",
      failed: "No answer",
    };
    return [h("strong", words[status]), badge(status)];
  }
  const proof =
    optimal === false
      ? h("span.badge.unproven", `unproven: at least ${number(bound)}`)
      : h("span.badge.solved", optimal ? "✓ proven optimal" : "✓ on time");
  return [h("strong", plural(answer, UNITS[kind])), proof];
}

function facts(result, scene, graded, { path, place }, signal) {
  const code = (text) => text && h("code", cut(text, LONGEST_FACT));
  const goal = scene && result.goal && goalScene(result.goal);
  const ours = [
    ["Verdict", result.verdict && badge(result.verdict)],
    ...claimsOf(graded),
    ["Solution", code(result.solution)],
    ...ASKED.map(([name, label, cell]) => [label, result[name] != null && cell(result[name])]),
    ["Puzzle", code(result.puzzle)],
    ["Size", scene && `${number(scene.rows)}×${number(scene.cols)}`],
    ["Goal", goal ? [code(result.goal), player(goal, signal)] : code(result.goal)],
    ["A move", result.metric === "multi" && "slides any number of tiles in a line"],
    [
      "Time",
      result.time !== null &&
        `${plural(result.time, "step")}, ${result.revisit ? "with" : "without"} revisits`,
    ],
    ["Picture", scene && pictureLinks(result, place)],
    ["Source", [cut(result.source, LONGEST_FACT), " · ", h("a", { href: path }, "JSON")]],
  ];
  const exact = (_key, value) => (typeof value === "bigint" ? JSON.rawJSON(String(value)) : value);
  const theirs = Object.entries(result.extra)
    .slice(0, MOST_FIELDS)
    .map(([name, value]) => [
      cut(name, 60),
      cut(typeof value === "string" ? value : JSON.stringify(value, exact), LONGEST_FACT),
    ]);
  const rows = [...ours.filter(([, value]) => value), ...theirs];
  return h(
    "dl.facts",
    rows.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}
