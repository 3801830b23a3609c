// Each level's fruit: a few discs, a stalk and a leaf.

import { fillDisc } from "./sprites.js";

/** @typedef {{colour: string, discs: number[][]}} Fruit A disc is x, y and radius. */

// prettier-ignore
const SHAPES = {
  pair: [[-0.27, 0.22, 0.28], [0.25, 0.32, 0.28]],
  heart: [[-0.17, 0, 0.3], [0.17, 0, 0.3], [0, 0.22, 0.3], [0, 0.4, 0.17]],
  ball: [[0, 0.14, 0.47]],
  apple: [[-0.13, 0.12, 0.4], [0.13, 0.12, 0.4]],
  pear: [[0, 0.27, 0.38], [0, -0.08, 0.23]],
  bunch: [[-0.3, -0.08, 0.17], [0, -0.1, 0.17], [0.3, -0.08, 0.17], [-0.16, 0.2, 0.17], [0.16, 0.2, 0.17], [0, 0.47, 0.17]],
};

/** @type {Fruit[]} */
const FRUITS = [
  { colour: "#f0303f", discs: SHAPES.pair },
  { colour: "#ff4f6e", discs: SHAPES.heart },
  { colour: "#ff9a1f", discs: SHAPES.ball },
  { colour: "#e02a2a", discs: SHAPES.apple },
  { colour: "#9bd63b", discs: SHAPES.pear },
  { colour: "#a05cf0", discs: SHAPES.bunch },
  { colour: "#4f8dff", discs: SHAPES.pair },
  { colour: "#f5c518", discs: SHAPES.apple },
];

/**
 * After the first two levels, a fruit lasts for two.
 * @param {CanvasRenderingContext2D} context
 * @param {number} level
 */
export function drawFruit(context, level) {
  const { colour, discs } = FRUITS[Math.min(level <= 2 ? level - 1 : (level + 1) >> 1, FRUITS.length - 1)];
  context.beginPath();
  for (const [x, y] of discs.slice(0, 2)) {
    context.moveTo(x, y);
    context.quadraticCurveTo(x / 2, -0.35, 0.12, -0.55);
  }
  context.strokeStyle = "#b5803f";
  context.lineWidth = 0.08;
  context.stroke();
  for (const [x, y, radius] of discs) fillDisc(context, x, y, radius, colour);
  const [x, y, radius] = discs[0];
  fillDisc(context, x - radius * 0.4, y - radius * 0.35, radius * 0.2, "#ffffffb0");
  context.beginPath();
  context.ellipse(0.33, -0.48, 0.22, 0.1, 0.35, 0, 2 * Math.PI);
  context.fillStyle = "#35b85a";
  context.fill();
}
