// Carries out the model's calls. Whatever it asks for, it gets a result or an error, and a change gets no further than a card.

import type { CallView } from '../../../common/contract/assistant-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { joinWords, shorten } from '../../../common/words.ts';
import type { DeclaredTools, ToolCall, ToolFacade } from '../facade/types.ts';
import { MORE_TOOLS, Shelf } from './shelf.ts';
import { Offer, Shown, type Tool, type ToolGroup } from './tool.ts';

export class Toolbox {
  readonly #facade: ToolFacade;
  readonly #signal: AbortSignal;
  readonly #shelf: Shelf;
  /** A tool may be called although there was no room to show it. */
  readonly #tools: Map<string, Tool>;

  constructor(facade: ToolFacade, signal: AbortSignal, groups: ToolGroup[]) {
    this.#facade = facade;
    this.#signal = signal;
    this.#shelf = new Shelf(groups);
    this.#tools = new Map(groups.flatMap(({ tools }) => Object.entries(tools)));
  }

  declare(window: number): DeclaredTools {
    return this.#shelf.declare(window);
  }

  #read({ name, input }: ToolCall): { tool: Tool; input: unknown } | { fault: string } {
    const tool = name === MORE_TOOLS ? this.#shelf.opener() : this.#tools.get(name);
    if (!tool)
      return { fault: `There is no tool "${shorten(name, 60)}". The tools are ${joinWords([...this.#tools.keys()])}.` };
    if (typeof input !== 'object') return { fault: 'The call was malformed: its input is not a JSON object.' };
    // Models often write null for what they leave out.
    const given = Object.entries(input ?? {}).filter(([, value]) => value !== null);
    const { data, error } = tool.input.safeParse(Object.fromEntries(given));
    const faults = error?.issues.slice(0, 3).map(({ path, message }) => [...path, message].join(': '));
    return faults ? { fault: `The call was malformed. ${faults.join('; ')}` } : { tool, input: data };
  }

  isMalformed(call: ToolCall): boolean {
    return 'fault' in this.#read(call);
  }

  /** The call as it shows before it has a result. */
  announce(call: ToolCall): CallView {
    const read = this.#read(call);
    const title = 'fault' in read ? `A malformed call to ${call.name}` : read.tool.title(read.input);
    return {
      name: shorten(call.name, 60),
      title: shorten(title.replace(/\s+/g, ' '), 120),
      input: call.input ?? {},
      result: null,
      failed: false,
    };
  }

  async #result(call: ToolCall): Promise<Pick<CallView, 'card' | 'page'> & { lead?: string; text: string }> {
    const read = this.#read(call);
    if ('fault' in read) throw new Refusal(read.fault);
    if (this.#signal.aborted) throw new Refusal('The user stopped the turn before this call.');
    if (read.tool.reachesOut) await this.#facade.refuseSecrets(read.input);
    const value = await read.tool.use(this.#facade, read.input);
    if (value instanceof Shown) return { ...value };
    if (!(value instanceof Offer)) return { text: typeof value === 'string' ? value : JSON.stringify(value) };
    const card = this.#facade.addCard(value.proposal);
    return {
      card,
      lead: `Card ${card} now waits for the user. Nothing has changed, and only they can accept it.`,
      text: value.details,
    };
  }

  async use(call: ToolCall): Promise<CallView> {
    const marked = (text: string): string =>
      this.#facade.quoteResult(this.#tools.has(call.name) ? call.name : 'Aromba', text);
    try {
      const { lead, text, ...card } = await this.#result(call);
      return {
        ...this.announce(call),
        ...card,
        result: [lead, (text || !lead) && marked(text)].filter(Boolean).join('\n'),
      };
    } catch (error) {
      // An error can quote a script's output, so it is data too.
      return { ...this.announce(call), failed: true, result: `Error:\n${marked(this.#facade.explainError(error))}` };
    }
  }
}
