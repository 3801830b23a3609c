// Two Tetris renderers side by side, this page's own well first. On an upright phone the other one is small.

/** @import { Point, Renderer, Scene, Surface } from "../../types.js" */
/** @import { Battle } from "./prediction.js" */
import { basisOf, changeBetween, confirms } from "../../board/change.js";
import { createBrushes } from "../tetris/blocks.js";
import { layoutOf, place } from "../tetris/layout.js";
import { fits } from "../tetris/motion.js";
import { paintStack, paintWell } from "../tetris/playfield.js";
import { createRenderer as createWellRenderer } from "../tetris/renderer.js";
import { paintMeter, paintName, paintPace, paintVerdict } from "./panels.js";
import { rowsOf } from "./prediction.js";

const FOOTER_ROWS = 1.7;
const SMALL_SCALE = 0.3;
const SMALL_TEXT_SCALE = 2.3;
/** The wells of a round that has ended stay on show for this much of the countdown to the next. */
const ROUND_END_MS = 1200;

const upright = matchMedia("(width <= 860px) and (orientation: portrait)");

/** @returns {Renderer} */
export function createRenderer() {
  const wells = [createWell(), createWell()];
  /** @type {Scene | null} */
  let latest = null;
  /** @type {Scene | null} */
  let shown = null;
  /** @type {{index: number, loser: number, until: number} | null} */
  let roundEnd = null;
  let layout = layoutOf({ rules: "guideline", height: 20, previews: 5, mode: "versus" });

  const ownSeat = () => shown?.seat ?? 0;
  const isSmall = (/** @type {number} */ seat) => upright.matches && seat !== ownSeat();
  const columns = () => layout.columns * (upright.matches ? 1 : 2);

  /** @type {(seat: number, width: number) => {x: number, y: number, width: number, height: number}} */
  function boxOf(seat, width) {
    const cell = width / columns();
    const full = { width: cell * layout.columns, height: cell * layout.rows };
    if (!isSmall(seat)) return { x: seat === ownSeat() ? 0 : Math.round(full.width), y: 0, ...full };
    // Under the previews.
    const [small, middle] = [
      { width: full.width * SMALL_SCALE, height: full.height * SMALL_SCALE },
      width - cell * 2,
    ];
    return { x: middle - small.width / 2, y: full.height - small.height - cell * 1.2, ...small };
  }

  /** @type {Renderer["locate"]} */
  function locate(point, width, _height, seat = shown?.position.turn) {
    const box = boxOf(seat ?? 0, width);
    const { x, y, size } = place(layout, point, box.width, box.height);
    return { x: box.x + x, y: box.y + y, size };
  }

  /** @type {(scene: Scene, now: number) => string[]} */
  function showWells(scene, now) {
    const waiting = (/** @type {Scene} */ each) => rowsOf(each.position.sides[ownSeat()].incoming);
    const isAttacked = shown && scene.effects && scene.index > shown.index && waiting(scene) > waiting(shown);
    shown = scene;
    layout = layoutOf(scene.position.sides[ownSeat()].well);
    const sounds = wells.map((well, seat) => well.show(sceneOfWell(scene, seat, roundEnd?.loser), now));
    return [...sounds[ownSeat()], ...(isAttacked ? ["warning"] : [])];
  }

  /** @type {(surface: Surface, battle: Battle, seat: number) => boolean} */
  function drawSide(surface, battle, seat) {
    const [{ context }, side, box] = [surface, battle.sides[seat], boxOf(seat, surface.width)];
    const at = (/** @type {Point} */ point) => locate(point, surface.width, surface.height, seat);
    const brush = wells[seat].brushFor(surface, context, at);
    let moves = false;
    if (isSmall(seat)) {
      paintWell(brush, side.well);
      paintStack(brush, side.well.rows, wells[seat].hasLost());
    } else {
      context.save();
      context.translate(box.x, box.y);
      moves = wells[seat].draw({ ...surface, width: box.width, height: box.height });
      context.restore();
      paintPace(brush, layout, side, battle.ticks);
    }
    paintMeter(brush, side);
    paintName(
      brush,
      shown?.names?.[seat] ?? `P${seat + 1}`,
      side,
      battle.rounds,
      isSmall(seat) ? SMALL_TEXT_SCALE : 1,
    );
    if (roundEnd) paintVerdict(brush, side, seat !== roundEnd.loser);
    return moves;
  }

  return {
    locate,
    aspect: () => columns() / (layout.rows + FOOTER_ROWS),

    show(scene, _change, now) {
      const [known, before] = [basisOf(scene), latest && basisOf(latest)];
      latest = scene;
      if (roundEnd?.index === scene.index) return [];
      roundEnd = null;
      if (!known.effects?.ended || !before || before.index >= known.index) return showWells(scene, now);
      const { ended, seat: loser } = known.effects;
      roundEnd = { index: known.index, loser, until: now + ROUND_END_MS };
      const sides = ended.sides.map((/** @type {object} */ side, /** @type {number} */ seat) => ({
        ...side,
        wins: known.position.sides[seat].wins,
      }));
      showWells({ ...known, names: scene.names, position: { ...ended, sides } }, now);
      return [loser === ownSeat() ? "loss" : "win"];
    },

    draw(surface) {
      if (latest && roundEnd && surface.now >= roundEnd.until) {
        roundEnd = null;
        showWells({ ...latest, effects: undefined }, surface.now);
      }
      const battle = shown?.position;
      if (!battle) return false;
      const moving = [ownSeat(), 1 - ownSeat()].map((seat) => drawSide(surface, battle, seat));
      return moving.includes(true) || roundEnd !== null;
    },
  };
}

/** Follows one well by its own moves, as Board follows a whole game. */
function createWell() {
  const renderer = createWellRenderer();
  /** @type {Scene | null} */
  let last = null;
  return {
    brushFor: createBrushes(),
    draw: renderer.draw,
    hasLost: () => last?.outcome === "loss",
    /** @type {(scene: Scene, now: number) => string[]} */
    show(scene, now) {
      const change = changeBetween(last, scene);
      const sounds = renderer.show(scene, change, now);
      if (last && change !== "jump" && confirms(last, scene))
        sounds.push(...(renderer.confirm?.(basisOf(scene), now) ?? []));
      if (change === "move" && scene.effects.risen) sounds.push("garbage");
      if (change !== "move" && scene.outcome && last && !last.outcome && scene.index === last.index)
        sounds.push(scene.outcome);
      last = scene;
      return sounds;
    },
  };
}

/**
 * Returns one seat's part of a battle as a scene of Tetris. Only this page's own well is ever predicted.
 * @param {Scene} whole
 * @param {number} seat
 * @param {number} [loser] Of a round that has just ended.
 * @returns {Scene}
 */
function sceneOfWell(whole, seat, loser) {
  const isOwn = seat === whole.seat;
  const { position, effects, action, seats, view, line, record, pace, outcome, basis } = isOwn
    ? whole
    : basisOf(whole);
  const { well } = position.sides[seat];
  const hasLost = loser === seat || (outcome && (well.locked_out || !fits(well, well.active)));
  // Garbage has lifted the piece that locked.
  const cells = action?.cells?.map((/** @type {Point} */ [x, y]) => [x, y + (effects?.risen ?? 0)]);
  return {
    position: well,
    index: well.moves,
    line,
    record,
    pace,
    outcome: hasLost ? "loss" : outcome || loser !== undefined ? "win" : null,
    view: isOwn || (!seats && seat === position.turn) ? view : seats?.[seat].view,
    ...(effects?.seat === seat && { effects, action: cells ? { ...action, cells } : action }),
    basis: basis && sceneOfWell(basis, seat),
  };
}
