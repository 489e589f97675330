// How many entries of a list the model gets.

import { Refusal } from '../../../common/errors.ts';
import { number } from './tool.ts';

export const limit = number.optional();

/** `most` is also what it gets if it names no limit. */
export function limited(wanted: number | undefined, most: number): number {
  if (wanted === undefined) return most;
  if (!Number.isInteger(wanted) || wanted < 1) throw new Refusal(`limit must be a whole number from 1, not ${wanted}.`);
  return Math.min(wanted, most);
}
