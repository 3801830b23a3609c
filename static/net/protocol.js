// What the server sends, as docs/protocol.md describes it. Types only.

/** @import { Insight, Scene } from "../types.js" */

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
 * @property {string | null} opponent
 * @property {string | null} file_setting
 * @property {Values} page_settings
 * @property {{agents: string[], moves: number, moves_per_second: number, boards: Record<string, Values>} | null} race
 * @property {Field[]} settings
 * @property {AgentInfo[]} agents
 */

/**
 * @typedef {object} Room
 * @property {string} id
 * @property {string} game
 * @property {"player" | "spectator"} role
 * @property {number[]} seats The seats that this client holds.
 * @property {number} seat The seat that the switch hands to the agent.
 * @property {Values} settings
 * @property {number | null} seed
 * @property {boolean} realtime
 * @property {boolean} ai
 * @property {string} agent
 * @property {string | null} opponent A SPEC, "person" or "friend".
 * @property {string | null} invite
 * @property {boolean} attended Whether a player is connected.
 * @property {boolean} friend_present
 * @property {number | "turbo"} speed
 * @property {"human" | "assisted" | "ai"} kind
 * @property {number | null} best
 * @property {{wins: number[], draws: number} | null} tally
 * @property {number[]} rematch
 * @property {number} spectators
 * @property {string | null} replay
 * @property {string | null} notice
 */

/**
 * @typedef {object} Progress
 * @property {number} n
 * @property {number} length The moves on the timeline.
 * @property {number} score
 * @property {number} moves
 * @property {Record<string, number>} stats
 * @property {number} mover
 * @property {string | null} winner
 * @property {"ready" | "running" | "paused" | "countdown" | "warming" | "waiting" | "over"} status
 * @property {number} [countdown]
 * @property {Insight | null} [insight]
 * @property {number} [insight_index]
 * @property {any} [insight_action]
 */

/** @typedef {Scene & Progress} Frame */

/**
 * An insight, with the moment that it explains.
 * @typedef {object} Thought
 * @property {Insight} insight
 * @property {any} position
 * @property {number} index
 * @property {any} [action] The move that was chosen.
 */

export {};
