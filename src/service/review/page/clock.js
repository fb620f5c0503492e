// What positions on the timeline are called.

/**
 * Such as "1:12.345".
 * @param {number} timeUs
 * @param {number} decimals
 */
export function clockText(timeUs, decimals) {
  const unitUs = 10 ** (6 - decimals);
  const seconds = (Math.floor(Math.abs(timeUs) / unitUs) * unitUs) / 1e6;
  const rest = (seconds % 60).toFixed(decimals);
  return `${timeUs < 0 ? "-" : ""}${Math.floor(seconds / 60)}:${seconds % 60 < 10 ? 0 : ""}${rest}`;
}

/**
 * Of seconds, with any minutes and hours before them. NaN for other text.
 * @param {string} text
 */
export function parseTimeUs(text) {
  const [, sign, time] = /^\s*(-?)((\d+:){0,2}\d+([.,]\d*)?)\s*$/.exec(text) ?? [];
  if (!time) return NaN;
  const parts = time.replace(",", ".").split(":");
  return (sign ? -1e6 : 1e6) * parts.reduce((sum, part) => 60 * sum + Number(part), 0);
}

export class Clock {
  /**
   * @param {import("./types.js").Summary} summary
   * @param {boolean} countsMatchTime From the start of each match, in place of the recording's.
   */
  constructor({ clocks, phases, length_us }, countsMatchTime) {
    const starts = phases
      .filter(({ autonomous, match }, i) => autonomous || match !== phases[i - 1]?.match)
      .map(({ start_us }) => ({ position_us: start_us, lead_us: -start_us }));
    const changes = countsMatchTime && starts.length > 0 ? starts : clocks;
    this.pieces = changes.map(({ position_us, lead_us }, i) => ({
      fromUs: i === 0 ? 0 : position_us,
      toUs: changes[i + 1]?.position_us ?? length_us,
      leadUs: lead_us,
    }));
  }

  /**
   * @param {number} positionUs
   * @param {number} decimals
   */
  textAt(positionUs, decimals) {
    const piece = this.pieces.find(({ toUs }) => positionUs < toUs) ?? this.pieces.slice(-1)[0];
    return clockText(positionUs + piece.leadUs, decimals);
  }

  /**
   * Where the clock shows that time. There are several such places if it starts again.
   * @param {number} timeUs
   */
  positionsOf(timeUs) {
    // A time that is typed is rounded, and the clock is corrected by a little now and then.
    const slackUs = 50_000;
    return this.pieces
      .filter(({ fromUs, toUs, leadUs }) => {
        return timeUs - leadUs >= fromUs - slackUs && timeUs - leadUs <= toUs + slackUs;
      })
      .map(({ leadUs }) => timeUs - leadUs);
  }

  /**
   * The whole multiples of a step within a span, each as its position and its time.
   * @param {number} firstUs
   * @param {number} lastUs
   * @param {number} stepUs
   */
  *ticks(firstUs, lastUs, stepUs) {
    for (const { fromUs, toUs, leadUs } of this.pieces) {
      let timeUs = Math.ceil((Math.max(fromUs, firstUs) + leadUs) / stepUs) * stepUs;
      for (; timeUs - leadUs <= Math.min(toUs, lastUs); timeUs += stepUs) {
        yield [timeUs - leadUs, timeUs];
      }
    }
  }
}
