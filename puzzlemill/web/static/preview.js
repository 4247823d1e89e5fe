// What the server makes of a file, shown before the batch starts.

import { h } from "./dom.js";
import { call } from "./server.js";
import { cut, number, plural } from "./words.js";

const HEAD_BYTES = 12 * 2 ** 20;
const NOUNS = { sliding: "sliding board", mirrors: "mirror grid", maze: "maze" };

/** The start of a big file will do, unless it has to be read from its end, as a zip has. */
export async function detect(file, options, signal) {
  const look = (body) => call("page/preview", options, { method: "POST", body, signal });
  if (file.size > HEAD_BYTES) {
    const found = await look(file.slice(0, HEAD_BYTES)).catch(() => null);
    if (found?.more) return found;
  }
  return look(file);
}

export function detected(found) {
  const groups = found.groups.map((group) => {
    const rules = [`${group.rows}×${group.cols}`, ...group.rules];
    return h(
      "li",
      plural(group.count, NOUNS[group.kind]),
      h("span.muted", ` · ${rules.join(" · ")}`),
    );
  });
  const others = found.groups.reduce(
    (left, group) => left - group.count,
    found.records - found.invalid,
  );
  const faults = found.faults.map((fault) =>
    h("li.invalid", h("code", fault.source), " ", fault.message),
  );
  return h(
    "div.detected",
    h("strong", `${found.more ? "In the first" : "Found"} ${plural(found.records, "record")}`),
    h("ul", groups, others > 0 && h("li", `${number(others)} of other shapes`)),
    found.invalid > 0 &&
      h("ul", h("li.invalid", h("strong", `${number(found.invalid)} invalid`)), faults),
    found.fields.length > 0 &&
      h("p.muted", `Your own fields: ${cut(found.fields.join(", "), 300)}`),
    h(
      "ul.muted",
      found.notes.map((note) => h("li", note)),
    ),
  );
}
