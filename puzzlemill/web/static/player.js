// Plays, steps and scrubs a scene.
//
// A scene is {rows, cols, frames, label(frame), painter(surface)}. The painter draws the scene at a
// time from 0 to `frames`, which has a fraction while a move is under way. Playing halts at
// `stopsAt`, if the scene has one, and if it `isFaulty` that frame is marked as its mistake.

import { h } from "./dom.js";
import { Surface } from "./surface.js";

const FRAMES_A_SECOND = 4;
const LONGEST_PLAY_SECONDS = 25;
const ICONS = {
  "To the start": "M3 2h2v12H3zM14 2v12L6 8z",
  "Step back": "M10.3 2l1.5 1.5L7.3 8l4.5 4.5-1.5 1.5-6-6z",
  Play: "M4 2v12l10-6z",
  Pause: "M3.5 2h3v12h-3zM9.5 2h3v12h-3z",
  "Step forward": "M5.7 2L4.2 3.5 8.7 8l-4.5 4.5L5.7 14l6-6z",
  "To the end": "M11 2h2v12h-2zM2 2v12l8-6z",
};

function setIcon(button, name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.appendChild(make("path")).setAttribute("d", ICONS[name]);
  button.replaceChildren(svg);
  button.title = button.ariaLabel = name;
  return button;
}

export function player(scene, signal) {
  const { frames, stopsAt = frames, subject = "The puzzle" } = scene;
  const canvas = h("canvas", {
    role: "img",
    "aria-label": `${subject}, ${scene.rows} by ${scene.cols}`,
  });
  const slider = h("input", {
    type: "range",
    min: 0,
    max: frames,
    "aria-label": "Step of the solution",
  });
  const caption = h("output.muted");
  const button = (name, onclick) => setIcon(h("button", { onclick }), name);
  const play = button("Play", toggle);
  play.classList.add("primary");
  const controls = h(
    "div.controls",
    button("To the start", () => jump(0)),
    button("Step back", () => step(-1)),
    play,
    button("Step forward", () => step(1)),
    button("To the end", () => jump(frames)),
  );
  const element = h("div.stack.player", canvas, frames > 0 && [slider, controls]);
  if (frames > 0 || scene.isFaulty) element.append(caption);
  const speed = Math.max(FRAMES_A_SECOND, frames / LONGEST_PLAY_SECONDS);
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let time = scene.opensAtEnd ? frames : 0;
  let target = time;
  let playing = false;
  let animation = 0;
  let paint = null;

  function draw() {
    paint?.(isCalm ? Math.round(time) : time);
    element.classList.toggle("bad", Boolean(scene.isFaulty) && time === stopsAt);
    slider.value = Math.round(time);
    slider.ariaValueText = caption.value = scene.label(Math.round(time));
  }

  function aim(frame, isPlay) {
    cancelAnimationFrame(animation);
    target = Math.min(Math.max(frame, 0), frames);
    if (playing !== isPlay) setIcon(play, isPlay ? "Pause" : "Play");
    playing = isPlay;
    caption.ariaLive = isPlay ? "off" : "polite";
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      const stride = ((now - before) / 1000) * (playing ? speed : 2 * FRAMES_A_SECOND);
      before = now;
      time = target > time ? Math.min(target, time + stride) : Math.max(target, time - stride);
      draw();
      if (time !== target && !signal.aborted) animation = requestAnimationFrame(advance);
      else if (playing) aim(Math.round(time), false);
    };
    advance();
  }

  function jump(frame) {
    time = frame;
    aim(frame, false);
  }

  function step(by) {
    time = playing ? Math.round(time) : target;
    aim(time + by, false);
  }

  function toggle() {
    if (playing) return aim(Math.round(time), false);
    if (time === frames) time = 0;
    aim(time < stopsAt ? stopsAt : frames, true);
  }

  function layOut() {
    if (!element.clientWidth) return;
    paint = scene.painter(new Surface(canvas, scene, element.clientWidth));
    draw();
  }

  slider.oninput = () => jump(slider.valueAsNumber);
  slider.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    toggle();
  });
  let width = 0;
  const observer = new ResizeObserver(() => {
    if (width !== (width = element.clientWidth)) requestAnimationFrame(layOut);
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", layOut, { signal });
  return element;
}
