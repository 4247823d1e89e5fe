// Numbers, times and texts as people read them.

export const KINDS = { sliding: "Sliding boards", mirrors: "Mirror grids", maze: "Mazes" };
export const UNITS = { sliding: "move", mirrors: "mirror", maze: "step" };
export const STATUSES = ["solved", "unsolvable", "undecided", "invalid", "failed"];
export const VERDICTS = ["right", "longer", "incomplete", "wrong", "illegal", "unknown"];

const plain = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const number = (value) => plain.format(value);
export const roughly = (value) =>
  value >= 1e15 ? Number(value).toExponential(1) : compact.format(value);
export const plural = (count, noun) => `${number(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;
export const cut = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);
export const titleOf = (status) => status.name ?? `Batch ${status.batch}`;

export function duration(seconds) {
  for (const [size, unit] of [
    [31557600, "years"],
    [86400, "days"],
    [3600, "h"],
    [60, "min"],
  ]) {
    if (seconds >= 2 * size) return `${number(Math.round(seconds / size))} ${unit}`;
  }
  return `${Math.ceil(seconds)} s`;
}

export function bytes(size) {
  for (const [unit, name] of [
    [2 ** 30, "GB"],
    [2 ** 20, "MB"],
    [2 ** 10, "kB"],
  ]) {
    if (size >= unit) return `${(size / unit).toFixed(1)} ${name}`;
  }
  return plural(size, "byte");
}

export const moment = (iso) =>
  new Date(iso).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
