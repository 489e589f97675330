// A coding agent with no model, on the protocol's own SDK. Each line of a prompt that starts with "!" is an order:
//
//   !run COMMAND   runs it, and reports its output     !ask COMMAND   asks first
//   !plan A|B      the first step is done              !hang          waits until it is cancelled
//   !once COMMAND  runs it, and hangs, unless that has happened before in this session
//
// It ends a turn by saying what the commands printed, and how many prompts its session has had.

import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const quirks = process.argv.slice(2);
const historyFile = (session) => `${process.env.HOME}/session-${session}`;
const historyOf = (session) =>
  existsSync(historyFile(session)) ? readFileSync(historyFile(session), 'utf8').trim().split('\n') : [];
const words = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const OPTIONS = ['reject_always', 'allow_always', 'reject_once', 'allow_once'].map((kind, at) => ({
  optionId: `o${at}`,
  name: 'Yes',
  kind,
}));

let cwd = '';
let turn = null;

async function prompt({
  params: {
    sessionId,
    prompt: [{ text }],
  },
  client,
}) {
  const update = (change) => client.notify('session/update', { sessionId, update: change });
  const isRepeated = historyOf(sessionId).some((each) => each.includes('!once'));
  appendFileSync(historyFile(sessionId), `${JSON.stringify(text)}\n`);
  turn = Promise.withResolvers();
  const printed = [];
  async function run(command) {
    const toolCallId = randomUUID();
    await update({ sessionUpdate: 'tool_call', toolCallId, title: command, status: 'in_progress' });
    printed.push(
      await new Promise((resolve) => exec(command, { cwd, shell: 'bash' }, (_, out, errors) => resolve(out + errors))),
    );
    await update({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' });
  }
  await update(words('I will get to work.'));
  for (const [, order, rest] of text.matchAll(/^!(\w+) ?(.*)$/gm)) {
    if (order === 'once' && isRepeated) continue;
    if (order === 'run' || order === 'once') await run(rest);
    if (order === 'plan') {
      const entries = rest
        .split('|')
        .map((content, at) => ({ content, priority: 'high', status: ['completed', 'in_progress'][at] ?? 'pending' }));
      await update({ sessionUpdate: 'plan', entries });
    }
    if (order === 'ask') {
      const toolCall = { toolCallId: randomUUID(), title: 'Run a command', rawInput: { command: rest } };
      const { outcome } = await client.request('session/request_permission', { sessionId, toolCall, options: OPTIONS });
      if (outcome.optionId === 'o3') await run(rest);
      else printed.push(`Not allowed: ${outcome.optionId ?? outcome.outcome}`);
    }
    if (order === 'hang' || order === 'once') return { stopReason: await turn.promise };
  }
  await update({ sessionUpdate: 'tool_call', toolCallId: randomUUID(), title: 'Check', status: 'completed' });
  await update(words(`${printed.join('')}\nDone after prompt ${historyOf(sessionId).length}.`));
  return { stopReason: 'end_turn' };
}

if (quirks.includes('deaf')) setInterval(() => undefined, 1000);
console.log('Scripted agent 1.0');
agent({ name: 'scripted' })
  .onRequest('initialize', () => ({
    protocolVersion: quirks.includes('future') ? 99 : 1,
    agentCapabilities: { loadSession: !quirks.includes('forgetful') },
  }))
  .onRequest('session/new', ({ params }) => {
    if (quirks.includes('logged-out')) throw RequestError.authRequired();
    cwd = params.cwd;
    return { sessionId: randomUUID() };
  })
  .onRequest('session/load', async ({ params, client }) => {
    cwd = params.cwd;
    if (historyOf(params.sessionId).length === 0) throw RequestError.resourceNotFound(params.sessionId);
    await client.notify('session/update', { sessionId: params.sessionId, update: words('This is replayed.') });
    return {};
  })
  .onRequest('session/prompt', prompt)
  .onNotification('session/cancel', () => quirks.includes('deaf') || turn?.resolve('cancelled'))
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
