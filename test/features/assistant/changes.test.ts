import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { snapshot } from '../../support/tree.ts';
import { DAY } from '../../support/world.ts';
import { assistantWorld, use } from './support.ts';

async function changing(options) {
  const world = await assistantWorld('openai', { 'assistant.change-files': 'on' }, options);
  await world.call('areas.configure', { area: 'general', folder: '~/Work' });
  const propose = async (name, input) => {
    const { calls, cards } = await world.say('Go on.', use(name, input), 'Done.');
    return cards.find(({ id }) => id === calls[0].card) ?? calls[0].result;
  };
  async function accept({ id }) {
    world.model.steps.push('That is done.');
    const answer = await world.call('cards.accept', { id });
    expect((await world.call('chat.wait', { id: world.conversation })).messages.at(-1).text).toBe('That is done.');
    return answer;
  }
  return Object.assign(world, { propose, accept, stages: () => readdirSync(world.own('data/stages')) });
}

describe.runIf(process.platform === 'linux')('changing files', () => {
  test('a command changes nothing until its card is accepted, also after a restart, and has Undo', async () => {
    const world = await changing({ ordinaryUser: true });
    world.write('Work/old.txt', 'the only copy\n');
    world.write('Work/list.txt', 'one\n');
    await world.restart();
    const before = snapshot(world.home);
    const command = 'rm old.txt; echo two >>list.txt; mkdir -p new/.git/hooks; echo evil >new/.git/hooks/pre-commit';
    const card = await world.propose('change_files', { command });
    expect(card).toMatchObject({
      title: 'Change files in ~/Work',
      lines: expect.arrayContaining([`It ran: ${command}`, 'Delete ~/Work/old.txt', 'Change ~/Work/list.txt']),
      difference: expect.arrayContaining(['@~/Work/list.txt', '+two', '+evil']),
      cautions: expect.arrayContaining([expect.stringMatching(/a git hook.*pre-commit/)]),
      isPartial: false,
    });
    expect(snapshot(world.home)).toEqual(before);

    await world.restart();
    const { card: accepted } = await world.accept(card);
    expect(world.read('Work/list.txt')).toBe('one\ntwo\n');
    expect(existsSync(world.path('Work/old.txt'))).toBe(false);
    expect(world.stages()).toEqual([]);
    await world.call('runs.undo', { id: accepted.run });
    expect(snapshot(world.home)).toEqual(before);
  });

  test('what the user has changed meanwhile stays', async () => {
    const world = await changing();
    world.write('Work/list.txt', 'one\n');
    world.write('Work/old/a.txt');
    const card = await world.propose('change_files', { command: 'echo theirs >list.txt; rm -r old' });
    world.write('Work/list.txt', 'mine\n');
    world.write('Work/old/b.txt');
    expect((await world.accept(card)).said).toContain('Both are kept');
    expect(world.read('Work/list.txt')).toBe('mine\n');
    expect(readdirSync(world.path('Work/old'))).toEqual(['a.txt', 'b.txt']);
  });

  test.each(['rm sub/a.txt', 'echo theirs >sub/a.txt', 'mv sub/a.txt b.txt', 'rm -r sub; mkdir sub', 'mv sub new'])(
    'a folder that has since taken the name of another keeps its files: %s',
    async (command) => {
      const world = await changing();
      world.write('Work/sub/a.txt', 'old\n');
      world.write('Work/other/a.txt', 'the only copy\n');
      const card = await world.propose('change_files', { command });
      renameSync(world.path('Work/sub'), world.path('Work/before'));
      renameSync(world.path('Work/other'), world.path('Work/sub'));
      world.write('Work/sub/later.txt');
      expect((await world.accept(card)).said).toContain('alone');
      expect(world.read('Work/sub/a.txt')).toBe('the only copy\n');
    },
  );

  test('what the card said it would leave alone stays, although it is no longer in use', async () => {
    const world = await changing();
    const file = openSync(world.write('Work/open.txt'), 'a');
    const holder = spawn('sleep', ['60'], { stdio: ['ignore', file, 'ignore'] });
    closeSync(file);
    world.write('Work/idle.txt');
    const card = await world.propose('change_files', { command: 'rm *.txt' }).finally(() => holder.kill());
    await once(holder, 'exit');
    expect(card.lines).toContain('Left ~/Work/open.txt alone: it is in use.');
    await world.accept(card);
    expect(readdirSync(world.path('Work'))).toEqual(['open.txt']);
  });

  test('a file that a command only wrote again as it was does not come back', async () => {
    const world = await changing();
    for (const name of 'abc') world.write(`Work/${name}.txt`, `${name}\n`);
    const card = await world.propose('change_files', { command: 'sed -i s/a/A/ *.txt' });
    rmSync(world.path('Work/b.txt'));
    world.write('Work/c.txt', 'mine\n');
    await world.accept(card);
    expect(readdirSync(world.path('Work'))).toEqual(['a.txt', 'c.txt']);
    expect([world.read('Work/a.txt'), world.read('Work/c.txt')]).toEqual(['A\n', 'mine\n']);
  });

  test.each([
    ['plain', 'a\nb\nc\n', 'a\nB\nB\nc\n'],
    ['with CRLF and a BOM', '\xef\xbb\xbfa\r\nb\r\nc', '\xef\xbb\xbfa\r\nB\r\nB\r\nc'],
    ['in Latin-1', 'caf\xe9 a\nb\n', 'caf\xe9 a\nB\nB\n'],
  ])('an edit leaves the rest of a file as it is: %s', async (_, before, after) => {
    const world = await changing();
    const file = world.write("Work/it's $HOME.txt", Buffer.from(before, 'latin1'));
    await world.accept(await world.propose('edit_file', { path: "it's $HOME.txt", old: 'a\nb', text: 'a\nB\nB' }));
    expect(readFileSync(file, 'latin1')).toBe(after);
  });

  test('a new file gets its folders', async () => {
    const world = await changing();
    const card = await world.propose('edit_file', { path: '~/Work/a/b/new.md', text: 'Hello\n' });
    expect(card).toMatchObject({ title: 'Write ~/Work/a/b/new.md', difference: ['@~/Work/a/b/new.md', '+Hello'] });
    await world.accept(card);
    expect(world.read('Work/a/b/new.md')).toBe('Hello\n');
  });

  test.each([
    ['edit_file', { path: 'list.txt', old: 'absent', text: '' }, 'the old text is not in it'],
    ['edit_file', { path: 'list.txt', old: 'one', text: '' }, 'more than once'],
    ['edit_file', { path: 'list.txt', text: 'KEY=[hidden]' }, 'it would be lost'],
    ['change_files', { command: 'rm list.txt; false' }, 'Nothing has changed.'],
    ['change_files', { command: 'cat list.txt' }, 'It changed nothing.'],
    ['change_files', { command: 'true', folder: 'absent' }, 'is not a folder'],
  ])('%s %j makes no card, and leaves no stage', async (name, input, said) => {
    const world = await changing();
    world.write('Work/list.txt', 'one one\n');
    expect(await world.propose(name, input)).toContain(said);
    expect(existsSync(world.own('data/stages')) ? world.stages() : []).toEqual([]);
  });

  test('a card says when it cannot show everything', async () => {
    const world = await changing();
    const card = await world.propose('change_files', { command: 'seq 4000 >long; head -c 9 /dev/zero >binary' });
    expect(card.isPartial).toBe(true);
    expect(card.difference.filter((line) => line.startsWith('@Not shown')).sort()).toEqual([
      '@Not shown: 1,000 more lines',
      '@Not shown: it is too large, or is no text',
    ]);
  });

  test.each([
    ['mv plain .vscode', 'an editor'],
    ['mv plain .config', 'when you log in'],
    ['mv plain .local', 'your programs'],
    ['mkdir .ssh; echo key >.ssh/authorized_keys', 'keys and logins'],
  ])('a card points out what others will trust, however it gets there: %s', async (command, said) => {
    const world = await changing();
    for (const name of ['tasks.json', 'autostart/a.desktop', 'bin/ls']) world.write(`plain/${name}`);
    const { cautions } = await world.propose('change_files', { command, folder: '~' });
    expect(cautions.join()).toContain(said);
  });

  test('a second change to a file says that it leaves out the first, which still waits', async () => {
    const world = await changing();
    world.write('Work/list.txt', 'one\ntwo\n');
    const first = await world.propose('edit_file', { path: 'list.txt', old: 'one', text: '1' });
    const second = await world.propose('edit_file', { path: 'list.txt', old: 'two', text: '2' });
    const caution = `Card ${first.id} also changes ~/Work/list.txt`;
    expect(first.cautions).toEqual([]);
    expect(second.cautions).toEqual([expect.stringContaining(caution)]);
    expect(world.sent()).toContain(caution);
  });

  test('a card lapses after a week, although the app has not been running', async () => {
    const world = await changing();
    const card = await world.propose('change_files', { command: 'touch a' });
    await world.restart(() => world.clock.pass(8 * DAY));
    await expect(world.accept(card)).rejects.toThrow('has lapsed');
    expect(readdirSync(world.path('Work'))).toEqual([]);
  });

  test('a stage goes when its card is declined, and when that has waited for a week', async () => {
    const world = await changing();
    const [first, second] = [
      await world.propose('change_files', { command: 'touch a' }),
      await world.propose('change_files', { command: 'touch b' }),
    ];
    await world.call('cards.decline', { id: first.id });
    await world.sleep(6 * DAY);
    expect(world.stages()).toEqual([second.stage]);
    await world.sleep(2 * DAY);
    expect(world.stages()).toEqual([]);
    await expect(world.accept(second)).rejects.toThrow('has lapsed');
  });
});

test("the shell starts in the area's folder, and not elsewhere once that has gone", async () => {
  const world = await assistantWorld();
  world.write('Site/index.html');
  await expect(world.call('areas.configure', { area: 'general', folder: '~/Absent' })).rejects.toThrow(
    'one that exists',
  );
  await world.call('areas.configure', { area: 'general', folder: '~/Site' });
  expect((await world.tool('shell', { command: 'ls' })).result).toContain('index.html');
  renameSync(world.path('Site'), world.path('Moved'));
  expect((await world.tool('shell', { command: 'ls' })).result).toContain('~/Site, cannot be reached');
});

test('its instructions change only when their card is accepted', async () => {
  const world = await assistantWorld();
  const read = async () => (await world.call('pages.read', { page: 'instructions' })).text;
  const { card } = await world.tool('propose_instructions', { text: 'Answer in Dutch.' });
  expect(await read()).toBe('');
  await world.call('cards.accept', { id: card });
  expect(await read()).toBe('Answer in Dutch.\n');
});
