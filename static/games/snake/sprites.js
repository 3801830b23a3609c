// The head and the apple. The context's units are cells, and each is drawn around the origin.

const INK = "#10142a";
const EYE_AHEAD = 0.08;
const EYE_APART = 0.24;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} across
 * @param {number} [down]
 * @param {number} [tilt]
 */
function oval(context, colour, x, y, across, down = across, tilt = 0) {
  context.fillStyle = colour;
  context.beginPath();
  context.ellipse(x, y, across, down, tilt, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} width
 * @param {number[][]} lines Each is x and y of its start, and of its end.
 */
function strokes(context, colour, width, lines) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.lineCap = "round";
  context.beginPath();
  for (const [fromX, fromY, toX, toY] of lines) {
    context.moveTo(fromX, fromY);
    context.lineTo(toX, toY);
  }
  context.stroke();
}

/**
 * A head that points along x.
 * @param {CanvasRenderingContext2D} context
 * @param {{colour: string, gaze: number, tongue: number, dead: boolean}} face The angle that the eyes look
 *   at, and how far out the tongue is, from 0 to 1.
 */
export function drawHead(context, { colour, gaze, tongue, dead }) {
  if (tongue > 0) {
    const fork = 0.4 + 0.32 * tongue;
    const prongs = [-1, 1].map((side) => [fork, 0, fork + 0.13, side * 0.09]);
    strokes(context, "#ff6b8b", 0.07, [[0.3, 0, fork, 0], ...prongs]);
  }
  oval(context, colour, 0, 0, 0.52, 0.45);
  for (const side of [-1, 1]) {
    const y = side * EYE_APART;
    oval(context, "rgb(16 20 42 / 0.45)", 0.39, side * 0.1, 0.03);
    oval(context, "#ffffff", EYE_AHEAD, y, 0.18);
    if (dead) {
      const cross = [-0.08, 0.08].map((arm) => [EYE_AHEAD - 0.08, y - arm, EYE_AHEAD + 0.08, y + arm]);
      strokes(context, INK, 0.06, cross);
    } else {
      oval(context, INK, EYE_AHEAD + 0.07 * Math.cos(gaze), y + 0.07 * Math.sin(gaze), 0.1);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 */
export function drawApple(context, colour) {
  const halo = context.createRadialGradient(0, 0, 0.25, 0, 0, 0.95);
  halo.addColorStop(0, `${colour}55`);
  halo.addColorStop(1, `${colour}00`);
  context.fillStyle = halo;
  context.fillRect(-1, -1, 2, 2);
  strokes(context, "#9a6a3c", 0.07, [[0, -0.2, -0.04, -0.43]]);
  for (const side of [-1, 1]) oval(context, colour, side * 0.11, 0.07, 0.28, 0.35, side * 0.22);
  oval(context, "#6cd45b", 0.15, -0.37, 0.16, 0.075, -0.5);
  oval(context, "rgb(255 255 255 / 0.5)", -0.19, -0.05, 0.06, 0.11, 0.5);
}
