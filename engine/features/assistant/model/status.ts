import type { AssistantStatus } from '../../../common/contract/assistant-views.ts';
import type { RunDeps } from '../../../runs/deps.ts';
import { listServers } from '../mcp/servers.ts';
import { currentWaits } from './ask.ts';
import { useToday } from './budget.ts';
import { keySource } from './key.ts';
import type { Server } from './server.ts';
import { isHandedOff, modelOf, serverOf } from './settings.ts';
import { contextWindow } from './window.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'changed' | 'active'>;

function whatIsSent({ db }: Deps): string[] {
  const server = serverOf(db);
  if (!server) return ['With no model set, nothing is sent anywhere.'];
  const place = server.isLocal
    ? `${server.host} is on this machine, so these stay here unless that server passes them on:`
    : `These leave this machine for ${server.host}${server.origin.startsWith('http:') ? ', unencrypted' : ''}:`;
  return [
    place,
    'Your messages and pictures, its memory, the instructions of the area, and the alerts and events that reached you in the last day.',
    'Whatever it reads to answer you: chores, receipts, alerts, web pages, and the names and contents of your files. The usual places of keys and passwords are hidden from it.',
    'What a flow hands to a prompt.',
    ...(listServers(db).length > 0 ? ['What your MCP servers answer.'] : []),
    ...(isHandedOff(db, 'explain-alerts') ? ['Each alert that rings, and what it reads to explain it.'] : []),
    ...(isHandedOff(db, 'sort-events')
      ? [
          'The events of your programs that no chore listens for, with your policy, your open concerns, memory and what you were told lately.',
        ]
      : []),
  ];
}

function serverView({ host, isLocal, api }: Server): AssistantStatus['server'] {
  return { host, isLocal, provider: api === 'anthropic' || api === 'gemini' ? api : 'openai', api };
}

export function assistantStatus(deps: Deps): AssistantStatus {
  const { db } = deps;
  const server = serverOf(db);
  return {
    model: modelOf(db)?.name ?? null,
    server: server ? serverView(server) : null,
    key: keySource(deps, server),
    use: useToday(deps),
    sent: whatIsSent(deps),
    window: contextWindow(db, modelOf(db)),
    waits: currentWaits(deps),
  };
}
