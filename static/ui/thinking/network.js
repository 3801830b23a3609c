// A network's neurons, lit by their activations.

import { currentLook } from "../theme.js";

const MAX_NEURONS = 32;
const MARGIN = 10;
/** Links are drawn only between neurons this active, or they would blur into a sheet. */
const LIT = 0.35;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[][]} layers
 */
export function drawNetwork(canvas, layers) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  if (!context || !width) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  const { theme } = currentLook();

  // Layers are rows, inputs on top, which suits a panel that is wider than it is tall.
  const rows = layers.map((layer, depth) => {
    const shown = layer.slice(0, MAX_NEURONS);
    const largest = Math.max(...shown.map(Math.abs)) || 1;
    const gap = Math.min(48, width / shown.length);
    return shown.map((value, index) => ({
      x: width / 2 + gap * (index - (shown.length - 1) / 2),
      y: MARGIN + ((height - 2 * MARGIN) * depth) / Math.max(1, layers.length - 1),
      radius: Math.min(MARGIN - 2, gap * 0.36),
      light: Math.abs(value) / largest,
      colour: value < 0 ? theme.danger : theme.ai,
    }));
  });

  context.strokeStyle = theme.ai;
  const lit = rows.map((row) => row.filter(({ light }) => light > LIT));
  for (const [depth, row] of lit.entries()) {
    for (const from of row) {
      for (const to of lit[depth + 1] ?? []) {
        context.globalAlpha = 0.35 * from.light * to.light;
        context.beginPath();
        context.moveTo(from.x, from.y);
        context.lineTo(to.x, to.y);
        context.stroke();
      }
    }
  }
  for (const { x, y, radius, light, colour } of rows.flat()) {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.globalAlpha = 1;
    context.fillStyle = theme.line;
    context.fill();
    context.globalAlpha = light;
    context.fillStyle = colour;
    context.fill();
  }
}
