// The form for a new batch.

import { go } from "./address.js";
import { checkFields } from "./check.js";
import { detect, detected } from "./preview.js";
import { field, fill, h, valuesOf } from "./dom.js";
import { optionFields } from "./options.js";
import { latestOnly, upload } from "./server.js";
import { bytes } from "./words.js";

const TYPING_PAUSE_MS = 300;
const EXAMPLE = `{"id": "eight", "board": "8 6 7/2 5 4/3 0 1"}
{"id": "fifteen", "board": "5 1 2 4/9 6 3 8/13 10 7 11/0 14 15 12"}
{"id": "swapped", "board": "2 1 3/4 5 6/7 8 0"}
{"id": "beam", "grid": "..#../#.#../...../#..#./...#."}
{"id": "walk", "grid": "S..X./.X.../...XD", "time": 10}
`;

export function newBatchForm(abilities, signal) {
  const picker = h("input", { type: "file", hidden: true, onchange: () => choose(picker.files) });
  const drop = h("div.drop");
  const pasted = h("textarea", {
    rows: 5,
    wrap: "off",
    spellcheck: "false",
    placeholder: "4 1 2/5 0 3\n.#./.../.#.",
  });
  const pastedField = field("Or paste puzzles", pasted);
  const findings = h("div", { "aria-live": "polite", hidden: true });
  const start = h("button.primary", { disabled: true }, "Start batch");
  const check = checkFields();
  const form = h(
    "form.card",
    { oninput: lookSoon, onsubmit: submit },
    h("h2", "New batch"),
    drop,
    picker,
    pastedField,
    optionFields(abilities),
    check.element,
    findings,
    start,
  );
  const nextSignal = latestOnly(signal);
  let file = null;
  let timer = 0;
  let sending = false;

  const input = () => file ?? (pasted.value.trim() ? new File([pasted.value], "pasted") : null);

  const labelStart = () => (start.textContent = check.isAsked() ? "Start check" : "Start batch");

  function report(content) {
    findings.hidden = !content;
    fill(findings, content);
  }

  function choose(files) {
    if (files.length > 1)
      return report(h("p.notice.bad", "A batch takes one file. Put several in a zip."));
    file = files[0] ?? null;
    picker.value = "";
    pastedField.hidden = Boolean(file);
    drop.classList.toggle("filled", Boolean(file));
    const button = (label, onclick) =>
      h("button", { type: "button", name: label, "data-key": "file", onclick }, label);
    fill(
      drop,
      file
        ? [
            h("strong", file.name),
            h("span.muted", bytes(file.size)),
            button("Remove", () => choose([])),
          ]
        : [
            h("strong", "Drop a file here"),
            h("span.muted", "CSV, JSON, text, Parquet, Excel or a zip"),
            h(
              "div.row",
              button("Choose a file", () => picker.click()),
              button("Try the example", example),
            ),
          ],
    );
    lookSoon();
  }

  function example() {
    pasted.value = EXAMPLE;
    lookSoon();
  }

  function options() {
    const { goal, own_goal, name, time_limit, priority, with: _, ...rest } = valuesOf(form);
    const reading = { ...rest, goal: goal === "own" ? own_goal : goal, filename: input().name };
    const named = check.output() ?? file;
    const fileName = named && !/^\d+$/.test(named.name) ? named.name.slice(0, 200) : "";
    const asked = new FormData(form).getAll("with").join();
    return { reading, terms: { name: name.trim() || fileName, time_limit, priority, with: asked } };
  }

  function lookSoon(event) {
    if (event && check.element.contains(event.target)) return sending || labelStart();
    if (["name", "time_limit", "priority", "with"].includes(event?.target.name)) return;
    start.disabled = true;
    clearTimeout(timer);
    timer = setTimeout(look, TYPING_PAUSE_MS, nextSignal());
  }

  async function look(lookSignal) {
    if (!input()) return report(null);
    try {
      if (input().size > abilities.upload_mb * 2 ** 20) {
        throw new Error(
          `This server takes files of up to ${bytes(abilities.upload_mb * 2 ** 20)}.`,
        );
      }
      if (file) report(h("p.detected.muted", "Reading…"));
      const found = await detect(input(), options().reading, lookSignal);
      report(detected(found));
      check.offer(found.fields);
      start.disabled = sending;
    } catch (error) {
      if (!lookSignal.aborted) report(h("p.notice.bad", error.message));
    }
  }

  function body() {
    if (!check.output()) return input();
    const both = new FormData();
    both.append("file", input());
    both.append("answers", check.output());
    return both;
  }

  async function submit(event) {
    event.preventDefault();
    const { reading, terms } = options();
    start.disabled = sending = true;
    try {
      const query = { ...reading, ...terms, ...check.options() };
      const status = await upload("api/batches", query, body(), (share) => {
        start.textContent = share < 1 ? `Sending… ${Math.floor(100 * share)}%` : "Storing…";
      });
      if (!signal.aborted) go(`?batch=${status.batch}`);
    } catch (error) {
      report(h("p.notice.bad", error.message));
      start.disabled = sending = false;
      labelStart();
    }
  }

  for (const menu of form.querySelectorAll("select")) menu.addEventListener("change", lookSoon);
  acceptDrops(form, choose, signal);
  choose([]);
  return form;
}

/** Anywhere on the page: a file that missed the box would make the browser leave. */
function acceptDrops(form, onFiles, signal) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer?.types.includes("Files") || event.target.type === "file") return;
        event.preventDefault();
        form.classList.toggle("dragging", type === "dragover");
        if (type === "drop") onFiles(event.dataTransfer.files);
      },
      { signal },
    );
  }
}
