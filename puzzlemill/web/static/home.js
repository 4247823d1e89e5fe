// The first page: a new batch, the batches so far, and the workers.

import { badge, fill, h } from "./dom.js";
import { newBatchForm } from "./new-batch.js";
import { actions, isCheck, isMoving, meter, pace, percentOf, scoreOf } from "./progress.js";
import { call, poll } from "./server.js";
import { moment, number, titleOf } from "./words.js";

const BATCHES_AT_A_TIME = 20;
const MOST_SLOTS_DRAWN = 32;

export function homeView(abilities, signal) {
  const batches = h("ul");
  const workers = h("ul.workers");
  const older = h("button", { hidden: true }, "Show older batches");
  let limit = BATCHES_AT_A_TIME;

  const refresh = poll(async () => {
    const [statuses, alive] = await Promise.all([
      call("page/batches", { limit: limit + 1 }, { signal }),
      call("api/workers", {}, { signal }),
    ]);
    const items = statuses.slice(0, limit).map((status) => batchItem(status, refresh));
    fill(
      batches,
      items.length ? items : h("li.empty", "No batch yet. Drop a file, or try the example."),
    );
    fill(workers, alive.length ? alive.map(workerItem) : h("li", noWorker()));
    older.hidden = statuses.length <= limit;
    const moving = statuses.filter(isMoving);
    const sum = (name) => moving.reduce((all, status) => all + status[name], 0);
    if (moving.length) document.title = `${percentOf(sum("done"), sum("total"))} · puzzlemill`;
    else if (document.title !== "puzzlemill") document.title = "Done · puzzlemill";
    return moving.length ? 1 : 3;
  }, signal);

  older.onclick = () => {
    limit += BATCHES_AT_A_TIME;
    refresh();
  };
  document.title = "puzzlemill";
  const element = h(
    "div.home",
    h(
      "div.intro",
      h("h1", "Puzzles in, proven answers out"),
      h(
        "p.muted",
        "Sliding boards, mirror grids and exact-time mazes, one at a time or by the million.",
      ),
    ),
    newBatchForm(abilities, signal),
    h(
      "div.stack",
      h("section.card", h("h2", "Workers"), workers),
      h("section.card", h("h2", "Batches"), batches, older),
    ),
  );
  return { element };
}

export const noWorker = () =>
  h("p.notice.undecided", "No worker is alive. Batches wait until one starts.");

function batchItem(status, onChange) {
  const link = h(
    "a",
    { href: `?batch=${status.batch}`, "data-key": `batch-${status.batch}` },
    titleOf(status),
  );
  const troubles = ["undecided", "invalid", "failed"]
    .filter((name) => status.counts[name])
    .map((name) => h("span.badge", { class: name }, `${number(status.counts[name])} ${name}`));
  const score = isCheck(status) && h("strong", scoreOf(status));
  return h(
    "li.batch-item",
    h(
      "div.row.spread",
      h("div.row", link, badge(status.state), score),
      h("span.muted", `#${status.batch} · ${moment(status.created_at)}`),
    ),
    meter(status),
    h(
      "div.row.spread",
      h("div.row", h("span.muted", pace(status)), troubles),
      actions(status, onChange),
    ),
  );
}

function workerItem(worker) {
  const length = Math.min(worker.slots, MOST_SLOTS_DRAWN);
  const slots = Array.from({ length }, (_, at) => h("span", { class: at < worker.busy && "busy" }));
  const only = worker.batch === null ? "" : ` · batch ${worker.batch} only`;
  return h(
    "li.row.spread",
    h("code", worker.name),
    h(
      "span.row",
      h("span.muted", `${number(worker.busy)} of ${number(worker.slots)} busy${only}`),
      h("span.slots", slots),
    ),
  );
}
