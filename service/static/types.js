// What the service sends, as far as the dashboard reads it. docs/api.md is the reference.

/**
 * @typedef {{id: string, name?: string | null, jersey?: string | null}} Player
 * @typedef {{id: string, name: string | null, abbreviation: string | null, players: Player[]}} Team
 * @typedef {"nba" | "fiba"} CourtName
 * @typedef {"waiting" | "live" | "stopped" | "ended" | "unknown"} FeedState
 *
 * @typedef {object} GameInfo
 * @property {string} id
 * @property {Team} home
 * @property {Team} away
 * @property {CourtName} court
 * @property {boolean} synthetic
 * @property {number} threshold
 * @property {FeedState} feed
 * @property {string} epoch
 * @property {number} created
 * @property {string | null} [caveat]
 *
 * @typedef {object} Status
 * @property {"status"} type
 * @property {boolean} caught_up
 * @property {string | null} epoch
 * @property {FeedState} feed
 * @property {number | null} age
 * @property {number | null} period
 * @property {number | null} game_clock
 * @property {number | null} shot_clock
 * @property {[number, number] | null} score
 */

/**
 * @typedef {object} Play
 * @property {number} seq
 * @property {number} time
 * @property {number | null} period
 * @property {number | null} game_clock
 * @property {number} possession
 * @property {string} team_id
 * @property {number} attack_direction
 *
 * @typedef {Play & {id: number, phase: "start" | "end", start_time: number, start_clock: number | null}} Span
 * @typedef {{player_id: string, p_pass: number, p_make: number, value: number, eav: number}} ActionValue
 * @typedef {{id: string, team_id: string, x: number, y: number, detected: boolean}} PlayerState
 * @typedef {{id: number, x: number, y: number, player_id: string | null, points: number | null}} OpenHole
 *
 * @typedef {object} Decision
 * @property {number} q_shoot
 * @property {number} q_pass
 * @property {number} q_hold
 * @property {"shoot" | "pass" | "hold"} advice
 * @property {string | null} [target_id]
 *
 * @typedef {object} TickFields
 * @property {"tick"} type
 * @property {number | null} shot_clock
 * @property {[number, number] | null} score
 * @property {[number, number, number | null] | null} ball
 * @property {PlayerState[]} players
 * @property {string | null} handler_id
 * @property {ActionValue[]} eav
 * @property {OpenHole[]} holes
 * @property {Decision | null} decision
 * @property {{advice: "stay" | "double", leave_id: string | null} | null} double
 * @property {string | null} [field]
 *
 * @typedef {Play & TickFields} Tick
 * @typedef {Span & {type: "possession", outcome: string | null}} Possession
 * @typedef {Span & {type: "shot", player_id: string, value: number, p_make: number, made: boolean,
 *   decision: Decision | null}} Shot
 * @typedef {Span & {type: "opportunity", kind: "shot" | "pass", handler_id: string, player_id: string,
 *   peak_eav: number, duration: number | null, missed: boolean | null, delta: number | null}} Opportunity
 * @typedef {Span & {type: "double_team", handler_id: string, open_player_id: string | null}} DoubleTeam
 * @typedef {Span & {type: "touch", player_id: string}} Touch
 * @typedef {Tick | Possession | Shot | Opportunity | DoubleTeam | Touch} GameEvent
 */

/**
 * @typedef {{possession: number, time: number | null}} Moment
 * @typedef {{kind: string, text: string, points: number, sample: string, plays: Moment[]}} Finding
 * @typedef {{shots: number, expected: number, scored: number, plays: Moment[]}} Shooting
 * @typedef {{spot: string, x: number, y: number, count: number, used: number, plays: Moment[]}} HoleSpot
 * @typedef {{text: string, sample: string, space_change: number, plays: Moment[]}} ActionLine
 * @typedef {{name: string, text: string, sample: string, plays: Moment[]}} AdviceLine
 * @typedef {{player_id: string, shooting: Shooting}} OnFloor
 * @typedef {{players: OnFloor[], offense: Shooting, defense: Shooting, plays: Moment[]}} Lineup
 *
 * @typedef {object} End
 * @property {Moment[]} plays
 * @property {boolean} enough
 * @property {Finding[]} costs
 * @property {ActionLine[]} actions
 * @property {AdviceLine[]} advice
 *
 * @typedef {object} TeamSummary
 * @property {End} offense
 * @property {End} defense
 * @property {Shooting} shooting
 * @property {HoleSpot[]} holes
 * @property {Lineup} lineup
 *
 * @typedef {"last_5_minutes" | "period" | "game"} WindowName
 *
 * @typedef {object} Summary
 * @property {number | null} period
 * @property {number | null} game_clock
 * @property {Record<WindowName, Record<string, TeamSummary>>} windows
 *
 * @typedef {object} Evidence
 * @property {string} name
 * @property {boolean} passed
 * @property {string} claim
 * @property {string} tested_on
 * @property {{label: string, value: number | null, low: number | null, high: number | null, unit: string}[]} rows
 */

export {};
