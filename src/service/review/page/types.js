// The review's JSON. Only the type checker loads this file. A position is a place on the timeline.

/**
 * @typedef {import("/types.js").Point} Point
 * @typedef {import("/types.js").Result} Result
 *
 * @typedef {{position_us: number, lead_us: number, is_robots: boolean}} ClockChange
 * @typedef {{start_us: number, end_us: number, autonomous: boolean, match: string}} Phase
 *
 * @typedef {object} Summary
 * @property {string[]} files
 * @property {string[]} cameras
 * @property {number} length_us
 * @property {number} frames
 * @property {number} progress
 * @property {boolean} has_latency
 * @property {Phase[]} phases
 * @property {Point[]} breaks
 * @property {ClockChange[]} clocks
 * @property {string[]} notes
 * @property {{name: string, progress: number, problem: string}} [compared]
 *
 * @typedef {"jump" | "dropped" | "ambiguous" | "doubt" | "outage"} MarkKind
 *
 * @typedef {object} Mark
 * @property {MarkKind} kind
 * @property {string} text
 * @property {number} start_us
 * @property {number} end_us
 * @property {number} position_us
 * @property {string} camera
 * @property {number} count
 *
 * @typedef {"error_px" | "tag_count" | "latency_ms"} Figure
 * @typedef {{camera: string} & Record<Figure, number[][]>} Plot Each a column, least and most.
 * @typedef {number[][]} Path Each a position, x and y.
 * @typedef {{from_us: number, to_us: number, columns: number}} Span
 *
 * @typedef {object} Plots
 * @property {Plot[]} plots
 * @property {Plot[]} sketched_plots
 * @property {Path[]} paths
 * @property {Path[]} sketched_paths
 * @property {Path[]} compared_paths
 * @property {Mark[]} marks
 * @property {Record<MarkKind, number>} mark_counts
 *
 * @typedef {object} Picture
 * @property {number} position_us
 * @property {number} segment
 * @property {number} offset
 * @property {Result} result
 * @property {number[][]} expected For each detection, where it should have been, or nothing.
 *
 * @typedef {{position_us: number, result: Result, picture?: Picture}} View
 * @typedef {{position_us: number, camera?: string, step?: number, by?: "picture"}} Choice
 *
 * @typedef {object} Moment
 * @property {number} position_us
 * @property {string} camera
 * @property {{robot_time_us?: number, enabled?: boolean, autonomous?: boolean,
 *             match?: {event: string}}} robot
 * @property {string} [match]
 * @property {Result} [before] That with the pose before.
 * @property {{tone: string, text: string}[]} reasons
 * @property {View[]} views
 * @property {number} setup
 * @property {{position_us: number, x_m: number, y_m: number, yaw_rad: number}} [compared]
 */

export {};
