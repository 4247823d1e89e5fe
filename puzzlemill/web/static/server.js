// Talking to the server. Addresses are relative, so that a proxy may put the page under a path.

import { queryOf } from "./address.js";

const UNREACHABLE = "The server does not answer.";
const REST_FACTOR = 3; // a slow answer is asked for less often
const HIDDEN_FACTOR = 8; // and so is everything in a hidden tab, of which only the title shows

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A maze's time can be beyond what a JavaScript number holds. */
function exactly(_key, value, context) {
  const rounded = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return rounded && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value;
}

function answerOf(status, text) {
  if (status === 401) location.reload();
  let answer = null;
  try {
    answer = text ? JSON.parse(text, exactly) : null;
  } catch {
    throw new Refusal(`The server's answer (${status}) cannot be read.`, status);
  }
  if (status >= 400) throw new Refusal(answer?.error ?? `The server refused (${status}).`, status);
  return answer;
}

export async function call(path, query = {}, options = {}) {
  try {
    const response = await fetch(path + queryOf(query), options);
    const text = await response.text();
    options.signal?.throwIfAborted();
    return answerOf(response.status, text);
  } catch (error) {
    throw error instanceof TypeError ? new Refusal(UNREACHABLE, 0) : error;
  }
}

/** Unlike `fetch`, this tells how much has been sent. */
export function upload(path, query, body, onProgress) {
  const request = new XMLHttpRequest();
  request.open("POST", path + queryOf(query));
  request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  return new Promise((resolve, reject) => {
    request.onload = resolve;
    request.onerror = () => reject(new Refusal(UNREACHABLE, 0));
    request.send(body);
  }).then(() => answerOf(request.status, request.responseText));
}

/** Returns a function that gives a new signal, and aborts the one it gave before. */
export function latestOnly(outer) {
  let controller = new AbortController();
  outer.addEventListener("abort", () => controller.abort());
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export function showTrouble(message) {
  const banner = document.querySelector("#trouble");
  banner.textContent = message;
  banner.hidden = !message;
}

/**
 * Run `refresh` again and again until `signal` aborts. It returns the seconds to rest.
 * The function returned cuts a rest short.
 */
export function poll(refresh, signal) {
  let wake = () => {};
  let woken = false;
  const now = () => {
    woken = true;
    wake();
  };
  document.addEventListener("visibilitychange", now, { signal });
  (async () => {
    while (!signal.aborted) {
      const start = performance.now();
      let seconds = 2;
      woken = false;
      try {
        seconds = await refresh();
        showTrouble("");
      } catch (error) {
        if (!signal.aborted) showTrouble(`${error.message} Trying again…`);
      }
      const rest = Math.max(
        1000 * seconds * (document.hidden ? HIDDEN_FACTOR : 1),
        REST_FACTOR * (performance.now() - start),
      );
      await new Promise((resolve) => setTimeout((wake = resolve), woken ? 0 : rest));
    }
  })();
  return now;
}
