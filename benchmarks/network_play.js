// A player in the page, who acts on what the board shows. Each trial is judged by what the server then sent.

import { Board } from "/static/board/board.js";

const REACTION_MS = 40;
const canvas = document.querySelector(".board canvas");
const events = new EventTarget();
const next = (name) => new Promise((resolve) => events.addEventListener(name, resolve, { once: true }));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const codeOf = (way) => `Arrow${way[0].toUpperCase()}${way.slice(1)}`;
const send = (type, way) =>
  document.body.dispatchEvent(new KeyboardEvent(type, { code: codeOf(way), bubbles: true }));
const tap = (way) => ["keydown", "keyup"].forEach((type) => send(type, way));
const pixels = () =>
  new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);

let scene = null;
let drawnAt = 0;
/** The server's actions, by the index that each led to. */
const played = [];

const { show } = Board.prototype;
Board.prototype.show = function (shown, ...rest) {
  const known = shown.basis ?? shown;
  [scene, played[known.index]] = [shown, known.action];
  events.dispatchEvent(new Event("scene"));
  return show.call(this, shown, ...rest);
};
const request = requestAnimationFrame;
window.requestAnimationFrame = (draw) =>
  request((now) => {
    draw(now);
    drawnAt = performance.now();
    events.dispatchEvent(new Event("drawn"));
  });

async function until(condition) {
  while (!scene || !condition()) await next("scene");
}

/** Waits until the server has answered, and the picture is at rest. */
async function rest() {
  await until(() => !scene.basis);
  do await sleep(30 + 17 * Math.random());
  while (performance.now() - drawnAt < 30);
}

export default {
  /** Returns the milliseconds from each key to the first drawing that differs. */
  async keyToPixels(count) {
    const times = [];
    tap("left");
    for (let press = 0; times.length < count; press++) {
      await rest();
      const [before, pressedAt] = [pixels(), performance.now()];
      tap(press % 2 ? "left" : "right");
      do await next("drawn");
      while (pixels().every((pixel, index) => pixel === before[index]));
      times.push(drawnAt - pressedAt);
    }
    return times;
  },

  /** Goes down a staircase, two cells a step. Returns for each turn whether the server took it late. */
  async lateTurns(count) {
    const turns = [];
    tap("right");
    while (turns.length < count) {
      const [index, way] = [2 * turns.length + 2, turns.length % 2 ? "right" : "down"];
      await until(() => scene.index >= index);
      await sleep(REACTION_MS);
      tap(way);
      turns.push([index + 1, way]);
    }
    await until(() => played.length > turns.at(-1)[0]);
    return turns.map(([index, way]) => played[index] !== way);
  },

  /** Holds a side until the piece is seen in a column. Returns the cells by which it went past, each time. */
  async overshoots(count) {
    const cells = [];
    while (cells.length < count) {
      const [way, step, column] = scene.view.pose.x > 3 ? ["left", -1, 2] : ["right", 1, 5];
      send("keydown", way);
      await until(() => (scene.view.pose.x - column) * step >= 0);
      send("keyup", way);
      await rest();
      cells.push((scene.view.pose.x - column) * step);
    }
    return cells;
  },
};
