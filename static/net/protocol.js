// What the server sends, as docs/protocol.md describes it. Types only.

/** @import { Insight, Scene, TreeNode } from "../types.js" */

/** @typedef {string | number | boolean | null} Value */
/** @typedef {Record<string, Value>} Values */

/**
 * A setting or a parameter.
 * @typedef {object} Field
 * @property {string} name
 * @property {"bool" | "int" | "float" | "str"} type
 * @property {Value} default
 * @property {string} help
 * @property {number} [low]
 * @property {number} [high]
 * @property {(string | number)[]} [choices]
 * @property {string} [label] Shown in place of the name.
 */

/**
 * @typedef {object} AgentInfo
 * @property {string} name
 * @property {string} description
 * @property {Field[]} parameters
 * @property {boolean} own Whether it comes from the folder of `--agents`.
 * @property {string} [error] Why its file does not load.
 * @property {string[]} saved The names of its weights saved in the lab.
 */

/**
 * @typedef {object} GameInfo
 * @property {string} name
 * @property {string} title
 * @property {string} blurb
 * @property {string | null} cabinet
 * @property {string[]} seats
 * @property {boolean} realtime
 * @property {boolean} simultaneous
 * @property {string | null} opponent
 * @property {string | null} file_setting
 * @property {Values} page_settings
 * @property {{agents: string[], moves: number, moves_per_second: number, boards: Record<string, Values>} | null} race
 * @property {Field[]} settings
 * @property {AgentInfo[]} agents
 */

/** @typedef {"human" | "assisted" | "ai"} Kind */
/** @typedef {"seed" | "position" | "race" | "hint" | "thinking" | "rewind" | "pause"} Help */

/**
 * Everyone who moved in one seat.
 * @typedef {object} Player
 * @property {boolean} you
 * @property {(string | null)[]} people The nickname of each other person.
 * @property {string[]} agents
 * @property {Kind} kind
 */

/**
 * @typedef {object} Line
 * @property {number} id
 * @property {number | null} parent Null for the main line.
 * @property {number} fork
 * @property {number} length
 * @property {number} score
 * @property {Scene["outcome"]} outcome
 * @property {Player[]} by For each seat, who moved after the fork.
 */

/**
 * @typedef {object} Room
 * @property {string} id
 * @property {string} game
 * @property {Values} settings
 * @property {boolean} realtime
 * @property {string} record
 * @property {"new" | "position" | "replay" | "race" | "analysis" | "daily" | "challenge" | "puzzle"} origin
 * @property {string | null} contest The daily game or the challenge that this is a try in.
 * @property {boolean} sealed Whether its seed is still a secret, though it may be over.
 * @property {"player" | "spectator"} role
 * @property {number[]} seats The seats that this client may move in.
 * @property {number} seat
 * @property {boolean} ai
 * @property {string} agent
 * @property {string | null} opponent A SPEC, "person" or "friend".
 * @property {number | "turbo"} speed
 * @property {(string | null)[]} controllers For each seat, the agent that moves there now.
 * @property {Player[]} players
 * @property {Kind} kind
 * @property {Help[]} help
 * @property {Partial<Record<Kind, number>>} best
 * @property {boolean} by_time Whether the best game is the quickest.
 * @property {{ticks: number, end: any} | null} best_run If so, this person's best other one.
 * @property {Line[]} lines
 * @property {string | null} invite
 * @property {boolean} friend_present
 * @property {"sent" | "received" | null} rematch
 * @property {{wins: number[], draws: number} | null} tally
 * @property {boolean} attended Whether a player is connected.
 * @property {number} spectators
 * @property {string | null} replay
 * @property {string | null} notice
 */

/**
 * @typedef {object} Progress
 * @property {number} line
 * @property {number} length The moves on the timeline.
 * @property {string | null} recorded_by While looking back, who made the next move.
 * @property {number} score
 * @property {number} moves
 * @property {Record<string, number>} stats
 * @property {number} mover
 * @property {string | null} winner
 * @property {"ready" | "running" | "playback" | "paused" | "countdown" | "warming" | "waiting" | "over"} status
 * @property {number | null} countdown
 * @property {(string | null)[]} [stand_ins]
 * @property {boolean} [slowed] Whether its agent has to queue for the server's processors.
 * @property {number} [input] The number of the last key or action that was applied.
 * @property {any} [driver] In a real-time game played by hand, its fields.
 * @property {number | null} [at] The time on the page's clock that the driver has reached.
 * @property {boolean} [late] Whether the game is waiting for its player's page.
 * @property {boolean} [waits] Whether a key would leave the game waiting, where seats move at once.
 * @property {Partial<Progress>[]} [timings] There, `driver`, `at` and `waits` for each seat.
 * @property {number} [clock] Milliseconds played, in a game with a clock.
 * @property {number} [clock_rate] How fast that runs.
 */

/** @typedef {Scene & Progress} Frame */

/**
 * An agent's thinking about the position at `index`.
 * @typedef {object} Thought
 * @property {number} index
 * @property {number} seat
 * @property {any} action The move that was chosen.
 * @property {string} agent
 * @property {boolean} hint
 * @property {Insight} insight
 * @property {TreeNode | null} tree
 * @property {any} [position] Filled in by the page, to name the moves by.
 */

export {};
