// One batch: its progress, histogram, results and invalid records, and the puzzle that is open.

import { changed, current, go, repaged } from "./address.js";
import { badge, fill, h } from "./dom.js";
import { histogramCard } from "./histogram.js";
import { noWorker } from "./home.js";
import {
  actions,
  headlineOf,
  isCheck,
  isMoving,
  meter,
  pace,
  scoreOf,
  searches,
} from "./progress.js";
import { puzzlePanel } from "./puzzle.js";
import { UNFILTERED, resultsCard } from "./results.js";
import { call, poll } from "./server.js";
import { STATUSES, VERDICTS, moment, number, plural, titleOf } from "./words.js";

const FAULTS_SHOWN = 5;

export function batchView(id, abilities, signal) {
  const batch = encodeURIComponent(id);
  const overview = h("section.card.overview");
  const faults = h("section.card", { hidden: true });
  const histogram = histogramCard();
  const results = resultsCard(batch, abilities, signal);
  const puzzle = puzzlePanel(batch, signal);
  const element = h(
    "div.batch",
    { hidden: true },
    overview,
    puzzle.element,
    h("div.stack", histogram.element, faults, results.element),
  );
  let known = null; // {status, stats, isAbandoned}
  let version = null;
  let faultRows = [];

  function draw() {
    if (!known) return;
    document.title = `${headlineOf(known.status)} · ${titleOf(known.status)} · puzzlemill`;
    element.hidden = false;
    fill(
      overview,
      overviewOf(known, (action) => (action === "delete" ? go("?") : refresh())),
    );
    histogram.show(known.stats);
    results.offerVerdicts(isCheck(known.status));
    faults.hidden = !faultRows.length || current().status === "invalid";
    fill(faults, faultsOf(faultRows, known.status.counts.invalid));
  }

  async function fetchNews() {
    const status = await call(`api/batches/${batch}`, {}, { signal });
    const isAbandoned = isMoving(status) && !(await call("api/workers", {}, { signal })).length;
    const latest = JSON.stringify([status.done, status.finished_at]);
    const isNews = latest !== version;
    const stats = isNews ? await call(`api/batches/${batch}/stats`, {}, { signal }) : known.stats;
    const wasKnown = Boolean(known);
    known = { status: { ...status, verdicts: stats.verdicts }, stats, isAbandoned };
    draw();
    if (isNews && wasKnown) await Promise.all([results.reload(), puzzle.reload()]);
    const limit = Math.min(FAULTS_SHOWN, status.counts.invalid);
    if (faultRows.length < limit) {
      faultRows = (await call(`page/rows/${batch}`, { status: "invalid", limit }, { signal })).rows;
      draw();
    }
    version = latest;
    return isMoving(status) ? 0.7 : 3;
  }

  const refresh = poll(
    () =>
      fetchNews().catch((error) => {
        if (![400, 404].includes(error.status)) throw error;
        element.hidden = false;
        fill(
          element,
          h(
            "section.card.empty",
            h("h1", "There is no such batch"),
            h("a", { href: "?" }, "All batches"),
          ),
        );
        return 3600;
      }),
    signal,
  );

  function update() {
    draw();
    results.update();
    puzzle.update();
  }

  return { element, update };
}

function overviewOf({ status, stats, isAbandoned }, onChange) {
  const address = current();
  // In a check, a green count of solved puzzles would pass for the score.
  const statuses = isCheck(status) ? STATUSES.slice(2) : STATUSES;
  const chip = (word, count, filter) => {
    const isOn = Object.entries(filter).every(([name, value]) => address[name] === value);
    const href = repaged({ ...UNFILTERED, ...(isOn ? {} : filter) });
    const attributes = { class: word, href, "aria-current": isOn, "data-key": word };
    return count > 0 && h("a.chip", attributes, h("span.dot"), h("strong", number(count)), word);
  };
  return [
    h(
      "div.row.spread",
      h("div.row", h("h1", titleOf(status)), badge(status.state)),
      actions(status, onChange),
    ),
    isCheck(status) && scoreLine(status, stats),
    meter(status),
    h(
      "div.row.spread",
      h(
        "div.row",
        VERDICTS.map((name) => chip(name, status.verdicts[name], { verdict: name })),
        statuses.map((name) => chip(name, status.counts[name], { status: name })),
        chip("unproven", stats.unproven, { status: "solved", unproven: "true" }),
      ),
      h("span.muted", `${pace(status)} · #${status.batch} · ${moment(status.created_at)}`),
    ),
    searches(status),
    isAbandoned && noWorker(),
  ];
}

function scoreLine(status, { duplicates, surplus }) {
  return h(
    "p.row.score",
    h("strong", scoreOf(status)),
    status.student && h("span.muted", `for ${status.student}`),
    duplicates > 0 && h("span.badge", plural(duplicates, "duplicate")),
    surplus > 0 && h("span.badge.bad", `${plural(surplus, "answer")} too many`),
  );
}

function faultsOf(rows, count) {
  const items = rows.map((row) => {
    const link = h(
      "a",
      { href: changed({ position: row.position }), "data-key": row.position },
      h("code", row.source),
    );
    return h("li", link, h("span", row.message));
  });
  const all = { ...UNFILTERED, status: "invalid" };
  return [
    h(
      "div.row.spread",
      h("h2", plural(count, "invalid record")),
      count > rows.length && h("a", { href: repaged(all) }, "List them all"),
    ),
    h("ul.faults", items),
  ];
}
