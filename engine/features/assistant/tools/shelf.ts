// Chooses the tools that a model is shown. What does not fit its window waits behind `more_tools`.

import { jsonSchema } from 'ai';
import { z } from 'zod';
import { Refusal } from '../../../common/errors.ts';
import { joinWords } from '../../../common/words.ts';
import type { DeclaredTools } from '../facade/types.ts';
import { isSmallWindow } from './small-window.ts';
import { type Tool, type ToolGroup, tool, words } from './tool.ts';

export const MORE_TOOLS = 'more_tools';

/** Of the declarations, for each token of the window. That is under a third of it, and holds the tools for drafting at 4,096. */
const CHARACTERS_PER_TOKEN = 1.05;

/** OpenAI takes no more in one request. */
const MOST_TOOLS = 128;

type Named = [name: string, tool: Tool];

export function schemaOf({ input, declared }: Tool): object {
  const { $schema: _, ...schema } = z.toJSONSchema(input);
  return declared ?? schema;
}

const asText = ([name, each]: Named): string => JSON.stringify([name, each.description, schemaOf(each)]);
const lengthOf = (tools: Named[]): number => tools.reduce((sum, each) => sum + asText(each).length, 0);

export class Shelf {
  /** What the model has asked for last comes first. */
  #groups: ToolGroup[];

  constructor(groups: ToolGroup[]) {
    this.#groups = groups;
  }

  #bringForward(wanted: string): string {
    const group = this.#groups.find(({ name, tools }) => name === wanted || Object.hasOwn(tools, wanted));
    if (!group) throw new Refusal(`There is no such group, only ${joinWords(this.#groups.map(({ name }) => name))}.`);
    const tools = Object.entries(group.tools).sort(([a], [b]) => Number(b === wanted) - Number(a === wanted));
    this.#groups = [{ ...group, tools: Object.fromEntries(tools) }, ...this.#groups.filter((each) => each !== group)];
    return `Its tools are ${Object.keys(group.tools).join(', ')}. If one is not offered now, ask for it by name.`;
  }

  /** The tool that brings one of these groups forward. */
  opener(groups: ToolGroup[] = this.#groups): Tool {
    return tool(
      `Gives you the tools of a group: ${groups.map(({ name, about }) => `${name} (${about})`).join(', ')}.`,
      { group: words },
      ({ group }) => `Take up the tools for ${group}`,
      (_, { group }) => this.#bringForward(group.trim()),
    );
  }

  #choose(window: number): Named[] {
    const room = window * CHARACTERS_PER_TOKEN;
    const all = this.#groups.flatMap(({ tools }) => Object.entries(tools));
    if (lengthOf(all) <= room && all.length <= MOST_TOOLS) return all;
    let left = room - lengthOf([[MORE_TOOLS, this.opener()]]);
    const chosen: Named[] = [];
    // A small window usually means a small model, which chooses better among few tools.
    const offered = isSmallWindow(window) ? this.#groups.slice(0, 1) : this.#groups;
    for (const [at, { tools }] of offered.entries()) {
      // Only the first group may be offered in part.
      for (const part of at === 0 ? Object.entries(tools).map((each) => [each]) : [Object.entries(tools)]) {
        if (chosen.length + part.length >= MOST_TOOLS || (chosen.length > 0 && lengthOf(part) > left)) continue;
        chosen.push(...part);
        left -= lengthOf(part);
      }
    }
    const names = new Set(chosen.map(([name]) => name));
    const others = this.#groups.filter(({ tools }) => !Object.keys(tools).every((name) => names.has(name)));
    return others.length > 0 ? [...chosen, [MORE_TOOLS, this.opener(others)]] : chosen;
  }

  /** They have no `execute`, so that the SDK runs none of them. */
  declare(window: number): DeclaredTools {
    const chosen = this.#choose(window);
    const tools = chosen.map(([name, each]) => [
      name,
      { description: each.description, inputSchema: jsonSchema(schemaOf(each)) },
    ]);
    return { tools: Object.fromEntries(tools), text: chosen.map(asText).join() };
  }
}
