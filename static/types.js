// The contract between the pages and a game's module. Types only.

/** @typedef {[number, number]} Point Board coordinates: [row, col], or [x, y] in Tetris. Fractions allowed. */
/** @typedef {{x: number, y: number, size: number}} Place The centre and the side of a cell, in CSS pixels. */
/** @typedef {(point: Point) => Place} Locate */
/** @typedef {"best" | "option" | "good" | "danger" | "muted"} Tone */

/**
 * @typedef {{kind: "cell", at: Point, tone?: Tone}
 *   | {kind: "arrow", from: Point, to: Point, weight?: number, tone?: Tone}
 *   | {kind: "path", points: Point[], tone?: Tone}
 *   | {kind: "heat", cells: [number, number, number][], tone?: Tone}
 *   | {kind: "label", at: Point, text: string, tone?: Tone}} Shape
 */

/**
 * @typedef {object} TreeNode
 * @property {any} [action]
 * @property {string} [label]
 * @property {number} [value]
 * @property {number} [visits]
 * @property {boolean} [pruned]
 * @property {TreeNode[]} [children]
 */

/**
 * @typedef {object} Insight
 * @property {{action: any, value?: number, visits?: number, risk?: number}[]} [candidates]
 * @property {string} [unit]
 * @property {any[]} [plan]
 * @property {string} [why]
 * @property {Shape[]} [shapes]
 * @property {Record<string, number>} [features]
 * @property {number[][]} [network]
 * @property {{depth?: number, nodes?: number, ms?: number}} [work]
 */

/**
 * One moment of a game, as a renderer needs it.
 * @typedef {object} Scene
 * @property {any} position
 * @property {number} index Moves played.
 * @property {number} [line] The line of the game that it is in.
 * @property {string | null} [record] The id of that game.
 * @property {any} [action] The move that led here.
 * @property {any} [effects] What the rules say that move did. Absent after a seek and in turbo.
 * @property {any} [view] What the driver shows on top of the position, such as a falling piece.
 * @property {any[]} [actions] The legal actions, in a game without keys.
 * @property {number} pace Milliseconds until the next move is expected; 0 in turbo.
 * @property {"win" | "loss" | "draw" | null} outcome
 * @property {Scene} [basis] In a predicted scene, the server's scene that it was played on from.
 * @property {SeatScene[]} [seats] Where seats move at once.
 * @property {number} [seat] There, the one that this page plays or follows. `view` is then that seat's.
 * @property {string[]} [names] Of whoever plays in each seat.
 * @property {any} [best] In a game against the clock, the last position of the best one so far.
 */

/**
 * @typedef {object} SeatScene
 * @property {any} view
 * @property {number} last_move The `index` just after its last move.
 * @property {boolean} ready Whether its person has pressed a key, while friends wait for each other.
 */

/**
 * How a scene follows the last: the same position again, perhaps with another `view`; one move on, which
 * has `effects` to animate and to sound; a predicted position put right by the server; or anything else.
 * @typedef {"same" | "move" | "correction" | "jump"} Change
 */

/**
 * @typedef {object} Theme
 * @property {boolean} dark
 * @property {string} background
 * @property {string} panel
 * @property {string} text
 * @property {string} muted
 * @property {string} person
 * @property {string} ai
 * @property {string} font The body typeface, as a CSS font family.
 * @property {string} titleFont
 */

/**
 * What a renderer draws on. The context is cleared, and scaled so that units are CSS pixels.
 * @typedef {object} Surface
 * @property {CanvasRenderingContext2D} context
 * @property {number} width
 * @property {number} height
 * @property {number} pixelRatio
 * @property {number} now Milliseconds, on the clock of `performance.now()`.
 * @property {Theme} theme
 * @property {boolean} reducedMotion
 * @property {boolean} colourBlind
 * @property {boolean} overlay Whether the AI's thinking is drawn.
 * @property {any} pointed The action under the pointer or the keyboard focus, or null.
 */

/**
 * A short synthesised note. Times are in seconds.
 * @typedef {object} Note
 * @property {number} pitch Hertz.
 * @property {number} length
 * @property {number} [glide] The pitch that it slides to.
 * @property {number} [delay]
 * @property {number} [volume] From 0 to 1; a half unless given.
 * @property {OscillatorType | "noise"} [wave] A triangle unless given.
 */

/**
 * @typedef {object} Renderer
 * @property {(scene: Scene, change: Change, now: number) => string[]} show Takes a scene, and returns the
 *   names of the sounds that it calls for.
 * @property {(scene: Scene, now: number) => string[]} [confirm] Takes the server's scene for a move that was
 *   shown as predicted, plays what only the server could tell, and returns the names of those sounds.
 * @property {() => number} aspect Width over height of the last scene's picture.
 * @property {(surface: Surface) => boolean} draw Returns true while something still moves.
 * @property {(point: Point, width: number, height: number, seat?: number) => Place} locate In a picture of that
 *   size, and on that seat's part of it if each has its own.
 */

/**
 * A cell that the page covers with a real button, for pointers, keyboards and screen readers.
 * @typedef {object} Target
 * @property {any} action
 * @property {Point} at
 * @property {string} label What a screen reader says: where it is, what it holds, what playing it does.
 */

/**
 * A handling preference, which the page remembers and sends to the game's driver.
 * @typedef {object} Preference
 * @property {string} name
 * @property {string} label
 * @property {number | boolean} default
 * @property {number} [low]
 * @property {number} [high]
 * @property {string} [unit]
 */

/**
 * One of the driver's keys.
 * @typedef {object} Control
 * @property {string} key
 * @property {string} label
 * @property {string[]} codes Default physical keys, as `KeyboardEvent.code`. The person can remap them.
 * @property {string} [glyph] The face of its touch button; no glyph, no button.
 * @property {"left" | "right" | "pad"} [thumb] Where that button goes; "pad" is a cross of four directions.
 * @property {boolean} [advanced] The game can be played without it, so it is left out where room is short.
 */

/**
 * The few rules by which a page shows a person's moves before the server has answered. `key` and `clock` are
 * those of the game's Driver in Python, and return the next driver with an action or null.
 * @template [D=any] The driver's fields.
 * @template [P=any] A position.
 * @typedef {object} Prediction
 * @property {(position: P, action: any) => {position: P, effects: object, awaitsServer?: boolean} | null} play
 *   Returns null for a move that only the server may show. With `awaitsServer`, no other is played after it.
 * @property {(driver: D, position: P, key: string, down: boolean) => [D, any]} [key]
 * @property {PredictedClock<D, P>} [clock] In a real-time game.
 * @property {(position: P, seat: number) => P} [withMover] Where seats move at once.
 */

/**
 * @template D, P
 * @typedef {object} PredictedClock
 * @property {string[]} holdable The keys whose coming up matters.
 * @property {(driver: D, position: P) => number | null} dueIn
 * @property {(driver: D, position: P, ticks: number) => [D, any]} tick
 * @property {(driver: D, position: P, known: any) => object} view `known` is the server's latest.
 */

/**
 * The default export of `static/games/<game>/index.js`.
 * @typedef {object} GameModule
 * @property {string} rule The game in two lines.
 * @property {Control[]} controls Empty in a game played by `targets`.
 * @property {boolean} [swipes] Whether a swipe on the board taps the key of its direction.
 * @property {boolean} [repeats] Whether a held key repeats at the system's rate.
 * @property {Preference[]} [preferences]
 * @property {Record<string, Note[]>} sounds
 * @property {() => Renderer} createRenderer
 * @property {Prediction} [prediction] Without it, each move is shown when the server has made it.
 * @property {() => Promise<{default: import("./pages/analysis/types.js").Editor}>} [editor] Without it, the
 *   analysis board takes a position only as JSON.
 * @property {(action: any, position: any) => string} nameAction A short name, for the thinking panel.
 * @property {(position: any) => Target[]} [targets] Every cell, playable or not.
 * @property {(position: any) => string[][]} [readBoard] The board as a table, for screen readers.
 * @property {(scene: Scene) => string} [announce] What the last move did, for screen readers.
 * @property {(scene: Scene) => string | null} [explainEnding] Why it ended so, if the board does not show it.
 * @property {(scene: Scene) => [label: string, value: string | number][] | null} [figures] In place of `stats`.
 * @property {(position: any) => [label: string, ticks: number | undefined][]} [splits] Against the clock.
 */

export {};
