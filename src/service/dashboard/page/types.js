// The daemon's JSON, as far as the page reads it. Only the type checker loads this file.

/**
 * @typedef {[number, number]} Point
 *
 * @typedef {object} Pose
 * @property {number[]} translation
 * @property {number[]} rotation
 * @property {number[]} covariance
 * @property {boolean} ambiguous
 *
 * @typedef {Pose & {tags: number[], dropped_tags: number[]}} LayoutPose
 *
 * @typedef {object} Detection
 * @property {string} family
 * @property {number} id
 * @property {Point} center
 * @property {Point[]} corners
 * @property {boolean} [covered]
 * @property {boolean} [cut_off]
 * @property {Pose} [pose]
 *
 * @typedef {object} Result
 * @property {string} source
 * @property {number} frame
 * @property {number} width
 * @property {number} height
 * @property {Detection[]} detections
 * @property {LayoutPose} [camera_pose]
 * @property {LayoutPose} [robot_pose]
 *
 * @typedef {object} Preview
 * @property {Result} result
 * @property {number} scale Pixels of the frame along one of the picture.
 * @property {Point[][]} axes For each detection its origin and three tips, or nothing.
 * @property {number | null} edge_width_px
 * @property {number} clipped_share
 * @property {number} mean_level
 *
 * @typedef {object} CameraStatus
 * @property {string} name
 * @property {"starting" | "streaming" | "down" | "finished"} state
 * @property {string | null} problem
 * @property {string[]} warnings
 * @property {string | null} mode
 * @property {string} backend
 * @property {number} fps
 * @property {Record<string, number>} drops
 * @property {{p50: number, p99: number} | null} latency_ms
 *
 * @typedef {object} OutputStatus
 * @property {string} name
 * @property {string | null} state
 * @property {string | null} problem
 * @property {number} written
 * @property {number} dropped
 * @property {boolean} [switched_on] Of the recorder, which may also record a match by itself.
 * @property {string | null} [match]
 *
 * @typedef {object} Status
 * @property {string} version
 * @property {number} uptime_s
 * @property {boolean} stalled
 * @property {string | null} settings_problem
 * @property {CameraStatus[]} cameras
 * @property {OutputStatus[]} outputs
 * @property {number[]} excluded_tags
 * @property {{cause: string, camera: string | null, message: string}[]} doubts
 * @property {string[]} warnings
 *
 * @typedef {"exposure_ms" | "gain"} ControlKey
 * @typedef {{value: number, least: number, most: number}} Dial
 * @typedef {{name: string} & Partial<Record<ControlKey, Dial>>} CameraDials
 *
 * @typedef {object} Overrides In a change, null takes one back.
 * @property {Record<string, Partial<Record<ControlKey, number | null>>>} [cameras]
 * @property {{enabled?: boolean | null}} [record]
 *
 * @typedef {object} State
 * @property {Status} status
 * @property {"granted" | "needs_token" | "read_only"} permission
 * @property {CameraDials[]} dials
 * @property {Overrides} overrides
 * @property {string} overrides_file
 * @property {string} overrides_problem
 * @property {string} record_folder
 * @property {string} layout_hash
 *
 * @typedef {{name: string, bytes: number, protected: boolean, event?: string,
 *            match?: string}} Recording
 *
 * @typedef {"good" | "warning" | "bad"} Fitness
 * @typedef {{fitness: Fitness, text: string, cure: string | null, cured_in_setup: boolean}} Finding
 * @typedef {{name: string, fitness: Fitness, findings: Finding[]}} ReadinessCheck
 *
 * @typedef {object} LayoutTag
 * @property {number} ID
 * @property {{translation: Record<string, number>,
 *             rotation: {quaternion: Record<string, number>}}} pose
 *
 * @typedef {{field: {length: number, width: number}, tags: LayoutTag[]}} Layout
 */

export {};
