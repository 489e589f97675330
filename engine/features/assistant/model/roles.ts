// Which model is asked for a piece of work, and how hard it reasons.

import { EFFORTS, type Effort, type Purpose } from '../../../common/contract/assistant-views.ts';
import type { Db } from '../../../store/db.ts';
import { areaSettings } from '../area-settings.ts';
import { type Model, modelOf, modelSetting } from './settings.ts';

/** All but a chat is background work. */
export interface Work {
  purpose: Purpose;
  /** The area that it is done for, if there is one. */
  area?: string | undefined;
  /** It is for the vision model. */
  describesPicture?: boolean;
}

export interface ChosenModel extends Model {
  effort: Effort;
}

function choose(db: Db, { purpose, area, describesPicture }: Work, main: string): [name: string, effort: string] {
  const vision = modelSetting(db, 'vision-model');
  if (describesPicture && vision !== 'off') return [vision, modelSetting(db, 'vision-effort')];
  const { model = main, effort = modelSetting(db, 'effort') } = area === undefined ? {} : areaSettings(db, area);
  if (purpose === 'chat') return [model, effort];
  const [ownModel, ownEffort] = [modelSetting(db, 'background-model'), modelSetting(db, 'background-effort')];
  // An effort that was chosen for one model may be refused by another.
  if (ownModel !== 'off') return [ownModel, ownEffort];
  return [model, ownEffort === 'auto' ? effort : ownEffort];
}

/** A role's own model comes first, then the area's, then the main one. Undefined while the assistant is off. */
export function modelFor(db: Db, work: Work): ChosenModel | undefined {
  const main = modelOf(db);
  if (!main) return undefined;
  const [name, effort] = choose(db, work, main.name);
  return { ...main, name, effort: EFFORTS.find((each) => each === effort) ?? 'auto' };
}

/** Tells one model at one server from every other. */
export const identityOf = ({ api, base, name }: Model): string => `${api} ${base} ${name}`;
