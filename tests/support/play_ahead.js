// Reads {folder, cases} as JSON, and writes what the page would predict in each case.

import process from "node:process";
import { text } from "node:stream/consumers";
import { playAhead } from "../../static/net/play-ahead.js";

const { folder, cases } = JSON.parse(await text(process.stdin));
const { prediction } = await import(`../../static/games/${folder}/prediction.js`);
const forecasts = cases.map(({ frame, inputs, until }) => {
  const { frame: shown, stopped } = playAhead(prediction, frame, inputs, until);
  return { ...shown, basis: undefined, stopped };
});
process.stdout.write(JSON.stringify(forecasts));
