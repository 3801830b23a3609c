// What a battle adds round a well: the meter of waiting garbage, the pace, the name and the rounds won.

/** @import { Brush } from "../tetris/blocks.js" */
/** @import { Layout } from "../tetris/layout.js" */
/** @import { Battle, Side } from "./prediction.js" */
import { outline, write } from "../tetris/blocks.js";
import { WIDTH } from "../tetris/layout.js";
import { DANGER, leftPanel, paintFigure } from "../tetris/playfield.js";
import { ratio } from "../tetris/sprint.js";
import { rowsOf } from "./prediction.js";

const MIDDLE = (WIDTH - 1) / 2;
const MAX_NAME_LENGTH = 24;

/**
 * A bar for each attack, as tall as the rows that will rise, under their sum.
 * @param {Brush} brush
 * @param {Side} side
 */
export function paintMeter(brush, { well: { height }, incoming }) {
  const { context, surface } = brush;
  /** @type {(from: number, to: number) => void} */
  const bar = (from, to) => {
    outline(brush, [-1.1, Math.min(to, height) - 0.56], [-0.7, from - 0.5], 0.12);
    context.fill();
  };
  context.fillStyle = surface.theme.muted;
  context.globalAlpha = 0.14;
  bar(0, height);
  context.fillStyle = DANGER;
  context.globalAlpha = 1;
  let top = 0;
  for (const rows of incoming) if (top < height) bar(top, (top += rows));
  const style = { height: 0.8, colour: surface.theme.text, halo: surface.theme.background };
  if (top) write(brush, `${rowsOf(incoming)}`, [-0.9, Math.min(top, height) + 0.1], style);
}

/**
 * A battle from the arena has no clock, and shows totals in place of rates.
 * @param {Brush} brush
 * @param {Layout} layout
 * @param {Side} side
 * @param {number} ticks
 */
export function paintPace(brush, layout, { well, pieces, attack }, ticks) {
  const [x, top] = [leftPanel(layout), well.height - 4];
  const figures =
    ticks || !pieces
      ? [
          ["PPS", ratio(pieces, ticks / 1000)],
          ["APM", ticks ? ((attack * 60_000) / ticks).toFixed(1) : "–"],
        ]
      : [
          ["PIECES", `${pieces}`],
          ["ATTACK", `${attack}`],
        ];
  figures.forEach(([title, figure], index) => paintFigure(brush, title, figure, [x, top - 2.8 * index], 2.4));
  if (well.back_to_back)
    write(brush, "B2B ready", [x, top - 5.8], { height: 0.5, colour: brush.surface.theme.text });
}

/**
 * Under the well: the player's name, and a dot for each round to be won.
 * @param {Brush} brush
 * @param {string} name
 * @param {Side} side
 * @param {Battle["rounds"]} rounds
 * @param {number} scale Larger under a small well.
 */
export function paintName(brush, name, { wins }, rounds, scale) {
  const { context, surface, at, size } = brush;
  const longest = Math.floor(MAX_NAME_LENGTH / scale);
  const text = name.length > longest ? `${name.slice(0, longest - 1)}…` : name;
  write(brush, text, [MIDDLE, -0.6 - 0.7 * scale], { height: 0.8 * scale, colour: surface.theme.text });
  const pitch = Math.min(0.65 * scale, WIDTH / rounds);
  context.fillStyle = context.strokeStyle = surface.theme.text;
  context.lineWidth = 1;
  for (let round = 0; round < rounds; round++) {
    const { x, y } = at([MIDDLE + (round - (rounds - 1) / 2) * pitch, -0.6 - 1.5 * scale]);
    context.beginPath();
    context.arc(x, y, size * pitch * 0.3, 0, 2 * Math.PI);
    if (round < wins) context.fill();
    context.stroke();
  }
}

/**
 * @param {Brush} brush
 * @param {Side} side
 * @param {boolean} hasWon
 */
export function paintVerdict(brush, { well }, hasWon) {
  const { text, background, titleFont } = brush.surface.theme;
  const style = { height: 1.5, colour: hasWon ? text : DANGER, font: titleFont, halo: background };
  write(brush, hasWon ? "WIN" : "K.O.", [MIDDLE, well.height * 0.7], style);
}
