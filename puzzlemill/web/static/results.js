// The results of a batch: filters, the table, its pages, and downloads.

import { current, go, queryOf, repaged } from "./address.js";
import { field, fill, h, select, valuesOf } from "./dom.js";
import { call, latestOnly } from "./server.js";
import { table } from "./table.js";
import { KINDS, STATUSES, VERDICTS } from "./words.js";

const ROWS = 25;
const FILTERS = "verdict status kind id puzzle min_answer max_answer unproven".split(" ");
export const UNFILTERED = Object.fromEntries(FILTERS.map((name) => [name, null]));
const DOWNLOADS = {
  csv: "CSV",
  jsonl: "JSON Lines",
  json: "JSON",
  parquet: "Parquet",
  judge: "Judge",
};
const END = "end"; // `before=end` is the last page

export function resultsCard(batch, abilities, signal) {
  const heading = h("div.row.spread");
  const form = filterForm();
  const scroller = h("div.scroller");
  const pager = h("nav.row.spread", { "aria-label": "Pages of results" });
  const nextSignal = latestOnly(signal);
  let asked = null;
  let page = null;

  function draw() {
    fill(heading, h("h2", "Results"), downloads(batch, abilities));
    if (!page) return;
    const isFiltered = FILTERS.some((name) => current()[name]);
    const none = h("p.empty", isFiltered ? "No result matches these filters." : "No result yet.");
    fill(
      scroller,
      page.error ? h("p.notice.bad", page.error) : page.rows.length ? table(page.rows) : none,
    );
    fill(
      pager,
      h("span", isFiltered && h("a", { href: repaged(UNFILTERED) }, "Clear the filters")),
      pageLinks(page),
    );
  }

  async function reload() {
    const loadSignal = nextSignal();
    page = await fetchPage(batch, loadSignal).catch((error) =>
      loadSignal.aborted ? page : { rows: [], error: error.message },
    );
    if (loadSignal.aborted) return;
    scroller.ariaBusy = false;
    draw();
  }

  function update() {
    const { position: _, ...wanted } = current();
    draw();
    if (queryOf(wanted) === asked) return;
    asked = queryOf(wanted);
    for (const name of FILTERS) form.elements[name].value = wanted[name] ?? "";
    scroller.ariaBusy = true;
    reload();
  }

  function offerVerdicts(isCheck) {
    form.elements.verdict.parentElement.hidden = !isCheck;
  }

  const element = h("section.card", heading, form, scroller, pager);
  return { element, update, reload, offerVerdicts };
}

function filterForm() {
  const apply = (event) => {
    event.preventDefault();
    go(repaged(valuesOf(form)));
  };
  const menu = (label, name, values) =>
    field(label, select(name, { "": "any", ...Object.fromEntries(values.map((v) => [v, v])) }));
  const text = (label, name, inputmode) =>
    field(label, h("input", { name, inputmode, autocomplete: "off" }));
  const form = h(
    "form.filters",
    { onchange: apply, onsubmit: apply, role: "search" },
    menu("Verdict", "verdict", VERDICTS),
    menu("Status", "status", STATUSES),
    menu("Kind", "kind", Object.keys(KINDS)),
    text("Answer from", "min_answer", "numeric"),
    text("Answer to", "max_answer", "numeric"),
    text("Id", "id"),
    text("Puzzle", "puzzle"),
    h("input", { type: "hidden", name: "unproven" }),
    h("button", { hidden: true }, "Filter"),
  );
  return form;
}

function selection() {
  const address = current();
  return Object.fromEntries(
    [...FILTERS, "sort", "descending"].map((name) => [name, address[name]]),
  );
}

/** In input order a page is found by position, which costs the same anywhere. Otherwise by offset. */
async function fetchPage(batch, signal) {
  const { sort = "position", descending, after, before, offset } = current();
  const get = (more) =>
    call(`page/rows/${batch}`, { ...selection(), limit: ROWS, ...more }, { signal });
  if (sort !== "position") {
    const { rows, more } = await get({ offset });
    const skipped = Number(offset ?? 0);
    const previous = skipped > 0 && { offset: Math.max(0, skipped - ROWS) };
    return { rows, previous, next: more && { offset: skipped + rows.length } };
  }
  const backwards = { descending: descending !== "true", after: before === END ? null : before };
  const { rows, more } = await get(before ? backwards : { after });
  if (before) rows.reverse();
  const [hasPrevious, hasNext] = before ? [more, before !== END] : [Boolean(after), more];
  const next = hasNext && { after: rows.at(-1)?.position };
  return {
    rows,
    previous: hasPrevious && { before: rows[0]?.position },
    next,
    last: next && { before: END },
  };
}

function pageLinks({ previous, next, last }) {
  const link = (label, place) =>
    h("a.button", { href: place && repaged(place), "data-key": label }, label);
  return (
    Boolean(previous || next) &&
    h(
      "div.row",
      link("First", previous && {}),
      link("Previous", previous),
      link("Next", next),
      last !== undefined && link("Last", last),
    )
  );
}

function downloads(batch, abilities) {
  const links = Object.entries(DOWNLOADS)
    .filter(([to]) => to !== "parquet" || abilities.parquet)
    .map(([to, label]) =>
      h(
        "a",
        {
          href: `api/batches/${batch}/results${queryOf({ ...selection(), to })}`,
          download: true,
          "data-key": to,
        },
        label,
      ),
    );
  const isFiltered = FILTERS.some((name) => current()[name]);
  return h(
    "div.row.downloads",
    h("span.muted", isFiltered ? "Download these:" : "Download:"),
    links,
  );
}
