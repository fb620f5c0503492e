// The set-up's JSON, as far as the page reads it. Only the type checker loads this file.

/**
 * @typedef {Record<string, any>} Section Keys of the settings file. Each single value is a text.
 * @typedef {Section & {cameras: Section[]}} Settings
 * @typedef {{width: number, height: number, fx: number, fy: number}} Lens
 *
 * @typedef {object} Setup
 * @property {Settings} settings
 * @property {string} revision
 * @property {string} file
 * @property {string[]} changed_keys
 * @property {string[]} warnings
 * @property {string} [last_change]
 * @property {string[]} flags
 * @property {{name: string, lens?: Lens}[]} cameras
 * @property {{name: string, family: string, tag_size_m: number}[]} fields
 * @property {number} least_views
 * @property {boolean} can_calibrate
 * @property {boolean} can_survey
 *
 * @typedef {{format: string, width: number, height: number, rates: number[]}} Mode
 *
 * @typedef {object} FoundCamera
 * @property {string} source
 * @property {string} model
 * @property {string} problem
 * @property {string | null} used_by
 * @property {Mode[]} modes
 *
 * @typedef {object} Calibration
 * @property {"idle" | "collecting" | "fitting" | "ended"} phase
 * @property {string} camera
 * @property {number} views
 * @property {number} share_done
 * @property {string[]} coverage
 * @property {string} advice
 * @property {string} problem
 * @property {{summary: string, faults: string[], warnings: string[], contents: string}} [result]
 *
 * @typedef {object} Lap
 * @property {boolean} is_recording
 * @property {number} seconds
 * @property {number} most_seconds
 * @property {number} frames
 * @property {number} frames_with_tags
 * @property {number} odometry_samples
 * @property {number} bytes
 * @property {string} problem
 *
 * @typedef {object} Report
 * @property {Record<string, {mount: Record<string, number>}>} cameras
 * @property {string[]} warnings
 * @property {string[]} unobservable
 * @property {number} error_px
 * @property {number | null} held_out_error_px
 *
 * @typedef {object} Survey
 * @property {Lap} lap
 * @property {number} [running_s]
 * @property {Report} [report]
 * @property {boolean} [fits_settings] The report can be applied to them.
 * @property {string} problem
 */

export {};
