import { execa } from 'execa';
import { expect, test } from 'vitest';
import { modelServer } from '../../support/model-server.ts';
import { aromba, CLI, PATIENT } from '../../support/processes.ts';
import { makeHome } from '../../support/world.ts';
import { use } from './support.ts';

const CHAT = `'${process.execPath}' '${CLI}' chat`;

async function withModel() {
  const [home, model] = [makeHome(), await modelServer('Heard.')];
  for (const pair of Object.entries(model.settings()).slice(0, 2)) await aromba(home, 'config', 'set', ...pair);
  return { home, model, options: { env: home.env, extendEnv: false } };
}

test.runIf(process.platform === 'linux')('lines that are pasted into a terminal are one message', async () => {
  const { home, model, options } = await withModel();
  const terminal = execa('script', ['-qec', CHAT, '/dev/null'], { ...options, reject: false });
  home.cleanUps.push(() => terminal.kill());
  let shown = '';
  terminal.stdout.on('data', (chunk) => {
    shown += chunk;
  });
  await expect.poll(() => shown, PATIENT).toContain('> ');
  terminal.stdin.write('one\rtwo\rthree\r');
  await expect.poll(() => shown, PATIENT).toMatch(/Heard\..*> /s);
  terminal.stdin.write('\x04');
  expect([(await terminal).exitCode, model.requests[0].body.messages.at(-1).content]).toEqual([0, 'one\ntwo\nthree']);
});

test('it says when a pipe is not read, and refuses options that contradict each other', async () => {
  const { home, options } = await withModel();
  expect((await execa('sh', ['-c', `echo log | ${CHAT} why`], options)).stderr).toContain(
    'What is piped in is not sent',
  );
  expect((await aromba(home, 'chat', '--new', '--conversation', '1', 'hi')).stderr).toContain('not both');
});

test("an instance's card has its preview, and says how to accept it", async () => {
  const { home, model } = await withModel();
  model.steps.unshift(use('draft_instance', { chore: 'disk-space', params: 'line=80' }));
  expect((await aromba(home, 'chat', 'Watch my disk')).stdout).toMatch(
    /Card 1: Add Disk space \(80\).*added switched off.*Preview: nothing has been changed.*"\/accept 1"/s,
  );
});
