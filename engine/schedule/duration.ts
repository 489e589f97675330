import parse from 'parse-duration';

const UNIT = 's|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?';
// parse-duration finds a number in almost anything, and reads one with no unit as milliseconds.
const DURATION = new RegExp(String.raw`^(\d+(\.\d+)?\s*(${UNIT})\s*)+$`, 'i');

/** `90s`, `10 min`, `1h30m` in milliseconds; undefined for anything else, zero included. */
export function parseDuration(text: string): number | undefined {
  return (text.length < 100 && DURATION.test(text) && parse(text.toLowerCase())) || undefined;
}
