// A Snake agent as an HTTP service, in JavaScript with no packages.
//
//   node examples/http/snake.mjs 9000
//   pentacade bench snake --agent http://127.0.0.1:9000/move --agent random

import { createServer } from "node:http";
import process from "node:process";
import { json } from "node:stream/consumers";

const STEPS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };
const FATAL = 1e6;

/** The safe move that ends nearest to the apple. */
function choose({ width, height, body, apple }) {
  const [head, neck] = body;
  const taken = new Set(body.slice(0, -1).map(String)); // The tail moves out of the way.
  const moves = Object.entries(STEPS)
    .map(([action, [down, across]]) => ({ action, row: head[0] + down, column: head[1] + across }))
    .filter(({ row, column }) => `${row},${column}` !== String(neck)); // Turning back is not an action.

  function cost({ row, column }) {
    const inside = row >= 0 && row < height && column >= 0 && column < width;
    if (!inside || taken.has(`${row},${column}`)) return FATAL;
    return Math.abs(row - apple[0]) + Math.abs(column - apple[1]);
  }

  return moves.sort((a, b) => cost(a) - cost(b))[0].action;
}

const server = createServer(async (request, response) => {
  response.setHeader("Content-Type", "application/json");
  try {
    const { position } = await json(request);
    response.end(JSON.stringify({ action: choose(position) }));
  } catch (error) {
    response.statusCode = 400;
    response.end(JSON.stringify({ error: error.message }));
  }
});

server.listen(Number(process.argv[2] ?? 9000), "127.0.0.1", () => {
  process.stdout.write(`http://127.0.0.1:${server.address().port}/move\n`);
});
