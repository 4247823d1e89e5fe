// How far a batch has got, and the buttons that steer it.

import { ask, field, h, tell } from "./dom.js";
import { call } from "./server.js";
import { STATUSES, VERDICTS, cut, duration, number, plural, roughly, titleOf } from "./words.js";

const ACTIONS = {
  loading: ["delete"],
  queued: ["pause", "cancel", "delete"],
  running: ["pause", "cancel", "delete"],
  paused: ["resume", "cancel", "delete"],
  cancelled: ["resume", "retry", "delete"],
  done: ["retry", "delete"],
};

export const isMoving = (status) => ["loading", "queued", "running"].includes(status.state);

/** The page adds `verdicts` to each status. They are empty unless the batch is a check. */
export const isCheck = (status) => Object.keys(status.verdicts).length > 0;

export const scoreOf = (status) =>
  `${number(status.verdicts.right ?? 0)} of ${number(status.total)} right`;

export const percentOf = (done, total) => `${Math.floor((100 * done) / (total || 1))}%`;

/** For the tab's title, which is all that shows of a hidden page. */
export function headlineOf(status) {
  if (status.state === "done") return isCheck(status) ? `Done, ${scoreOf(status)}` : "Done";
  const share = percentOf(status.done, status.total);
  if (status.state === "loading") return "Loading";
  return isMoving(status) ? share : `${capital(status.state)} at ${share}`;
}

const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A check is coloured by its verdicts, and any other batch by its statuses. */
export function meter(status) {
  const [names, counts] = isCheck(status) ? [VERDICTS, status.verdicts] : [STATUSES, status.counts];
  const present = names.filter((name) => counts[name]);
  // During a retry the counts still hold the results that are being redone.
  const counted = present.reduce((sum, name) => sum + counts[name], 0);
  const parts = present.map((name) => {
    const share = (counts[name] / counted) * (status.done / status.total);
    return h("span", { class: name, style: { width: `${100 * share}%` } });
  });
  const range = { "aria-valuemax": status.total, "aria-valuenow": status.done };
  return h("div.meter", { role: "progressbar", "aria-label": "Puzzles done", ...range }, parts);
}

export function pace(status) {
  if (status.state === "loading")
    return status.message ?? `${plural(status.total, "puzzle")} read so far`;
  const whole = plural(status.total, "puzzle");
  const parts = [status.state === "done" ? whole : `${number(status.done)} of ${whole}`];
  if (status.state === "running" && status.rate) parts.push(`${roughly(status.rate)} a second`);
  if (status.seconds_left) parts.push(`${duration(status.seconds_left)} left`);
  return parts.join(" · ");
}

/** A row for each puzzle that has been searched for a while, and has no result yet. */
export function searches(status) {
  if (!status.searches.length) return null;
  const head = ["Long search", "Best so far", "At least", "Nodes", "Searched", "Left"];
  const rows = status.searches.map((search) => {
    const cells = [
      `#${search.position}`,
      search.answer === null ? "none yet" : number(search.answer),
      number(search.lower_bound),
      roughly(search.nodes),
      duration(search.seconds),
      search.seconds_left === null ? "unknown" : `about ${duration(search.seconds_left)}`,
    ];
    return h(
      "tr",
      { title: search.solution && cut(search.solution, 500) },
      cells.map((cell) => h("td", cell)),
    );
  });
  const headings = head.map((name) => h("th", { scope: "col" }, name));
  return h("div.searches", h("table", h("thead", h("tr", headings)), h("tbody", rows)));
}

/** `onChange` is called with the action, once the server has taken it. */
export function actions(status, onChange) {
  const buttons = ACTIONS[status.state].map((action, at) => {
    const label = capital(action);
    const attributes = {
      class: action === "delete" && "danger",
      "data-key": `${status.batch}-action-${at}`,
      "aria-label": `${label} batch ${status.batch}`,
      onclick: () =>
        steer(status.batch, action).then((taken) => taken && onChange(action), explain),
    };
    return h("button", attributes, label);
  });
  return h("div.row", buttons);
}

const explain = (error) => tell("That did not work", error.message);

export const timeLimitField = (value) =>
  field(
    "Seconds a puzzle",
    h("input", {
      name: "time_limit",
      value,
      required: true,
      pattern: "inf|[0-9]*[.]?[0-9]+",
      title: "A number of seconds, or inf",
    }),
  );

async function steer(batch, action) {
  const path = `api/batches/${batch}`;
  const status = await call(path);
  if (action === "delete") {
    const warning = h("p", `Its ${plural(status.done, "result")} cannot be brought back.`);
    if (!(await ask(`Delete ${titleOf(status)}?`, "Delete", warning))) return false;
    await call(path, {}, { method: "DELETE" });
    return true;
  }
  const query = action === "retry" ? await retryTerms(status) : {};
  if (!query) return false;
  const { state, finished_at: after } = await call(`${path}/${action}`, query, { method: "POST" });
  if (action === "retry" && state === "done" && after === status.finished_at) {
    await tell("Nothing to retry", "Every answer in this batch is already proven.");
  }
  return true;
}

function retryTerms(status) {
  const what = h(
    "p",
    "What failed, is undecided or is not proven optimal runs again. No result gets worse.",
  );
  const longer =
    status.time_limit === null ? "inf" : Math.max(10, Math.ceil(3 * status.time_limit));
  return ask(`Retry ${titleOf(status)}`, "Retry", what, timeLimitField(longer));
}
