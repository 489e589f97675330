// What an agent's updates add up to.

import type { SessionUpdate } from '@agentclientprotocol/sdk';
import type { AgentProgress, AgentStep } from '../../../common/contract/agent-views.ts';
import { shorten } from '../../../common/words.ts';

const MOST = { plan: 50, tools: 12, text: 20_000, title: 200 };
/** A text is cut only after its secrets are struck out, so this much more of it is held. */
const SECRET_ROOM = 20_000;

export class ProgressLog {
  /** Whether there is more than was last read. */
  hasNews = false;
  #plan: AgentStep[];
  readonly #tools = new Map<string, AgentStep>();
  #text = '';
  /** Its words so far were about what it would do next. */
  #isTextOver = false;

  constructor(plan: AgentStep[]) {
    this.#plan = plan;
  }

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type !== 'text') return;
        this.#text = ((this.#isTextOver ? '' : this.#text) + update.content.text).slice(0, MOST.text + SECRET_ROOM);
        this.#isTextOver = false;
        break;
      case 'plan':
        this.#plan = update.entries
          .slice(0, MOST.plan)
          .map(({ content, status }) => ({ title: content.slice(0, SECRET_ROOM), status }));
        break;
      case 'tool_call':
      case 'tool_call_update': {
        const known = this.#tools.get(update.toolCallId);
        const title = update.title?.slice(0, SECRET_ROOM) ?? known?.title;
        if (title === undefined) return;
        this.#tools.set(update.toolCallId, { title, status: update.status ?? known?.status ?? 'pending' });
        for (const id of [...this.#tools.keys()].slice(0, -MOST.tools)) this.#tools.delete(id);
        this.#isTextOver ||= !known;
        break;
      }
      default:
        return;
    }
    this.hasNews = true;
  }

  /** A new prompt has gone to the agent. */
  beginTurn(): void {
    this.#isTextOver = true;
  }

  titleOf(toolCallId: string): string | undefined {
    return this.#tools.get(toolCallId)?.title;
  }

  read(hide: (text: string) => string): AgentProgress {
    this.hasNews = false;
    const shown = ({ title, status }: AgentStep): AgentStep => ({
      title: shorten(hide(title).replace(/\s+/g, ' '), MOST.title),
      status,
    });
    return {
      plan: this.#plan.map(shown),
      tools: [...this.#tools.values()].map(shown),
      text: shorten(hide(this.#text).trim(), MOST.text),
    };
  }
}
