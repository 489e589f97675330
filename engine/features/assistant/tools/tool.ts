// What a tool is made of.

import { z } from 'zod';
import type { Proposal } from '../../../common/contract/assistant-views.ts';
import type { Outcome, ToolFacade } from '../facade/types.ts';

/** A tool's one way to get something changed: a card for the user. */
export class Offer {
  readonly proposal: Proposal;
  /** What the model is told besides. */
  readonly details: string;

  constructor(proposal: Proposal, details = '') {
    this.proposal = proposal;
    this.details = details;
  }
}

/** A result that comes with a page for the user. */
export class Shown {
  readonly page: number;
  readonly text: string;

  constructor(page: number, text: string) {
    this.page = page;
    this.text = text;
  }
}

export function resultOf({ text, proposal, page }: Outcome): string | Offer | Shown {
  if (proposal) return new Offer(proposal, text);
  return page === undefined ? text : new Shown(page, text);
}

export function reachingOut(tools: Record<string, Tool>): Record<string, Tool> {
  return Object.fromEntries(Object.entries(tools).map(([name, each]) => [name, { ...each, reachesOut: true }]));
}

export interface Tool<Schema extends z.ZodType = z.ZodType> {
  description: string;
  input: Schema;
  /** What the model is shown in place of `input`, for a tool that another program has declared. */
  declared?: object;
  /** Its input leaves this machine, or goes to another program. */
  reachesOut?: true;
  /** What the user reads of a call. */
  title(input: z.output<Schema>): string;
  /** Returns a text, a value to be sent as JSON, or an offer. It throws to give an error. */
  use(facade: ToolFacade, input: z.output<Schema>): unknown;
}

/** Tools that are offered together. */
export interface ToolGroup {
  name: string;
  /** A few words, for a model that has not been shown its tools. */
  about: string;
  tools: Record<string, Tool>;
}

export function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  title: Tool<z.ZodObject<Shape>>['title'],
  use: Tool<z.ZodObject<Shape>>['use'],
): Tool<z.ZodObject<Shape>> {
  return { description, input: z.object(shape), title, use };
}

/** The schemas stay plain, since the servers of local models turn them into grammars. */
export const words = z.string();
export const number = z.coerce.number();
