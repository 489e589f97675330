// Wording about agents' tasks, for the window, the terminal and Discord.

import type { AgentState, AgentStep, AgentTaskEntry } from './contract/agent-views.ts';

const STATES: Record<AgentState, string> = {
  queued: 'Waiting for its turn',
  working: 'Working',
  parked: 'Parked',
  ready: 'Handed back',
  stopped: 'Stopped',
  failed: 'Failed',
  applying: 'Being applied',
  applied: 'Applied',
  unapplied: 'Could not be applied',
  discarded: 'Discarded',
};

const MARKS: Record<AgentStep['status'], string> = { pending: '○', in_progress: '▸', completed: '✓', failed: '✗' };

export const isUnderWay = (state: AgentState): boolean => state === 'queued' || state === 'working';
export const isHandedBack = (state: AgentState): boolean => ['ready', 'stopped', 'failed'].includes(state);
/** It can go on, be applied or be discarded. */
export const isAtRest = (state: AgentState): boolean => isHandedBack(state) || state === 'parked';

export function agentStateInWords({
  state,
  asks,
  isStalled,
}: Pick<AgentTaskEntry, 'state' | 'asks' | 'isStalled'>): string {
  return asks.length > 0 ? 'Needs you' : isStalled ? 'Has gone silent' : STATES[state];
}

export const stepLine = ({ title, status }: AgentStep): string => `${MARKS[status]} ${title}`;

/** What an agent is given, for the user to read before it starts. */
export function agentTerms(agent: string, folder: string): string[] {
  return [
    `${agent} works on a draft of ${folder}. Nothing there changes until you have read the difference and applied it.`,
    'It uses its own login and has the network, so it can send away whatever is in that folder. Your other files are closed to it.',
  ];
}
