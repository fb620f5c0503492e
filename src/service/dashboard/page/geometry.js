// What people want to know of a pose and its covariance.

/** @typedef {import("./types.js").Pose} Pose */

/** The radius, in standard deviations, that holds 95% of a normal distribution in a plane. */
const SIGMAS_FOR_95_PERCENT = 2.448;

/** @param {number} radians */
export function degrees(radians) {
  return (radians * 180) / Math.PI;
}

/**
 * Where the x axis points, seen from above.
 * @param {number[]} quaternion
 */
export function yawRad([w, x, y, z]) {
  return Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
}

/**
 * @param {Pose} pose
 * @param {number[]} direction Weights for the first few, or all, of the covariance's six axes.
 */
export function sigmaAlong({ covariance }, direction) {
  let variance = 0;
  direction.forEach((a, row) => {
    direction.forEach((b, column) => (variance += a * b * covariance[6 * row + column]));
  });
  return Math.sqrt(Math.max(variance, 0));
}

/**
 * How a camera sees a tag. The angle is 0 for a tag that faces it.
 * @param {Pose} pose
 */
export function sightOf(pose) {
  const distanceM = Math.hypot(...pose.translation);
  const ray = pose.translation.map((part) => part / distanceM);
  const [w, x, y, z] = pose.rotation;
  const normal = [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)];
  const cosine = ray.reduce((sum, part, i) => sum + part * normal[i], 0);
  // Only a turn about this axis changes the angle.
  const hinge = [1, 2, 0].map((i) => ray[i] * normal[(i + 1) % 3] - ray[(i + 1) % 3] * normal[i]);
  const sine = Math.hypot(...hinge);
  const unitHinge = sine > 0 ? hinge.map((part) => part / sine) : [1, 0, 0];
  return {
    distanceM,
    distanceSigmaM: sigmaAlong(pose, ray),
    angleRad: Math.atan2(sine, cosine),
    angleSigmaRad: sigmaAlong(pose, [0, 0, 0, ...unitHinge]),
    bearingRad: Math.atan2(-ray[0], ray[2]),
  };
}

/**
 * The half axes of the ellipse on the floor that holds 95%.
 * @param {Pose} pose
 */
export function ellipseOf(pose) {
  const [xx, xy, yy] = [0, 1, 7].map((i) => pose.covariance[i]);
  const turnRad = Math.atan2(2 * xy, xx - yy) / 2;
  const [cos, sin] = [Math.cos(turnRad), Math.sin(turnRad)];
  return {
    majorM: SIGMAS_FOR_95_PERCENT * sigmaAlong(pose, [cos, sin]),
    minorM: SIGMAS_FOR_95_PERCENT * sigmaAlong(pose, [-sin, cos]),
    turnRad,
  };
}

/**
 * The least of 1, 2 and 5 times a power of ten that is no less.
 * @param {number} value
 */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}
