// Rules and instances, which the model drafts from a few values.

import { expect, test } from 'vitest';
import { USUAL_CORE_CHORES } from '../../../engine/features/assistant/tools/draft-instance.ts';
import { assistantWorld, use } from './support.ts';

const BILLS = { title: 'File bills', folder: '~/Inbox', action: 'move', to: '~/Bills', extension: 'pdf' };

async function openWithFiles() {
  const world = await assistantWorld();
  for (const name of ['Inbox/bill.pdf', 'Inbox/note.txt', 'My Notes/a.md', 'Vault/note.txt', '.ssh/config'])
    world.write(name);
  const draft = async (name, input) => {
    const { card, result } = await world.tool(name, input);
    const { cards } = await world.call('chat.show', { id: world.conversation });
    return cards.find(({ id }) => id === card) ?? expect.unreachable(result);
  };
  return { world, draft, accept: ({ id }) => world.call('cards.accept', { id }) };
}

test('a rule gets its header and TOML from Aromba, and is kept switched off and red', async () => {
  const { world, draft, accept } = await openWithFiles();
  const card = await draft('draft_rule', BILLS);
  expect(card.text).toContain('[[rule]]\nin = "~/Inbox"\nextension = ["pdf"]\nmove-to = "~/Bills"\n');
  expect(card.preview.changes).toEqual([expect.stringContaining('Move ~/Inbox/bill.pdf to ~/Bills/bill.pdf')]);
  await accept(card);
  expect(await world.view('file-bills')).toMatchObject({ isRule: true, enabled: false, safety: 'red' });
});

test('a short path starts in the home folder, and plain words may stand anywhere in a name', async () => {
  const { draft } = await openWithFiles();
  const { text } = await draft('draft_rule', { ...BILLS, folder: 'Inbox', name_has: 'bill', name_lacks: 'old*' });
  expect(text).toContain('in = "~/Inbox"\nname = "*bill*"\nextension = ["pdf"]\nnot = { name = "old*" }');
});

test('the card of a rule with no condition warns of that', async () => {
  const { draft } = await openWithFiles();
  expect((await draft('draft_rule', BILLS)).preview.warnings).toEqual([]);
  const { preview } = await draft('draft_rule', { ...BILLS, extension: '' });
  expect(preview.warnings).toEqual([expect.stringContaining('does not say which files')]);
});

test("a rule's title mends the assistant's own rule, and never takes the place of another chore", async () => {
  const { draft, accept } = await openWithFiles();
  const first = await draft('draft_rule', BILLS);
  await accept(first);
  expect(await draft('draft_rule', { ...BILLS, extension: 'txt' })).toMatchObject({ replaces: first.text });
  const namesake = await draft('draft_rule', { ...BILLS, title: 'Old downloads' });
  expect(namesake).toMatchObject({ chore: 'old-downloads-2', replaces: null });
});

test("a rule's fault is named, and makes no card", async () => {
  const { world } = await openWithFiles();
  const faults = [
    [{ newer_than: '3 days' }, 'newer_than'],
    [{ to: '' }, 'give the folder in "to"'],
    [{ action: 'quarantine' }, '"to" goes only with move or copy'],
    [{ older_than: 'long' }, 'must be a time such as'],
    [{ to: '~/' }, 'cannot use the whole home folder'],
    [{ folder: '~/Nowhere' }, 'it has no ~/Nowhere'],
    [{ name_has: 'a\nb' }, 'name_has must be one line'],
  ];
  for (const [change, words] of faults)
    expect((await world.tool('draft_rule', { ...BILLS, ...change })).result).toContain(words);
  expect((await world.call('chat.show', { id: world.conversation })).cards).toEqual([]);
});

test('an instance is previewed for its card, and is added switched off when that is accepted', async () => {
  const { world, draft, accept } = await openWithFiles();
  const card = await draft('draft_instance', { chore: 'folder-backup', params: 'from=~/My Notes, to="~/Vault"' });
  expect(card.lines).toEqual(expect.arrayContaining(['Folder to back up: ~/My Notes', 'Keep copies in: ~/Vault']));
  expect(card.preview.lines.join()).toContain('1 file');
  expect((await world.call('chores.list')).filter(({ instanceOf }) => instanceOf)).toEqual([]);
  await accept(card);
  expect(await world.view(card.chore)).toMatchObject({
    name: 'Folder backup (~/My Notes)',
    instanceOf: 'folder-backup',
    enabled: false,
  });
});

test.each([
  ['disk-space', { line: 80 }, 'green', 'It then runs by itself, without asking.'],
  ['old-downloads', { path: '~/Inbox' }, 'yellow', 'It asks until you have accepted a preview'],
  ['old-downloads', { path: '~/.ssh' }, 'red', 'It asks before every run.'],
])('with a trigger, the card of %s with %j says whether it asks', async (chore, params, safety, words) => {
  const { world, draft, accept } = await openWithFiles();
  const card = await draft('draft_instance', { chore, params, trigger: 'every:2h' });
  expect(card.lines.at(-1)).toContain(`Accepting switches it on: Every 2 hours. ${words}`);
  await accept(card);
  expect(await world.view(card.chore)).toMatchObject({ enabled: true, when: 'Every 2 hours', safety });
});

test('an instance that uses the network is not previewed, and its card says so', async () => {
  const { world, draft } = await openWithFiles();
  const card = await draft('draft_instance', { chore: 'site-up', params: `url=${world.model.url}/probe?a=1` });
  expect(card).toMatchObject({ preview: null, params: { url: `${world.model.url}/probe?a=1` } });
  expect(card.lines.at(-1)).toContain('It has not been previewed');
  expect(world.model.requests.filter(({ path }) => path.includes('probe'))).toEqual([]);
});

test("an instance takes none of the user's settings for its core chore", async () => {
  const { world, draft } = await openWithFiles();
  await world.call('chores.set', { id: 'old-downloads', params: { days: '400' } });
  const { lines } = await draft('draft_instance', { chore: 'old-downloads', params: 'path=~/Inbox' });
  expect(lines.join()).toContain('30 days');
});

test('an instance is not added once its core chore has been replaced by a copy', async () => {
  const { world, draft, accept } = await openWithFiles();
  const card = await draft('draft_instance', { chore: 'disk-space', params: 'line=80', trigger: 'often' });
  world.chore('disk-space', { params: 'line=90' }, 'true');
  await expect(accept(card)).rejects.toThrow('is not a core chore');
  expect((await world.call('chores.list')).map(({ id }) => id)).not.toContain(card.chore);
});

test("an instance's fault is named, and makes no card", async () => {
  const { world } = await openWithFiles();
  world.chore('job', { verb: 'run', params: 'cmd=true' }, '');
  const faults = [
    [{ chore: 'folder-bakup' }, 'folder-backup'],
    [{ chore: 'job', params: 'cmd=ls' }, 'job is not a core chore'],
    [{ chore: 'encrypted-backup' }, 'Only the user can set up'],
    [{ chore: 'ssh-permissions' }, 'Only the user can set up'],
    [{ chore: 'disk-space', params: 'colour=red' }, 'has no param "colour"'],
    [{ chore: 'disk-space', params: '80' }, 'params must be like'],
    [{ chore: 'disk-space', params: 'line=high' }, 'must be a whole number'],
    [{ chore: 'disk-space', params: { path: '~/a\u202Eb' } }, 'none of them hidden'],
    [{ chore: 'disk-space', trigger: 'at:2001-01-01T09:00' }, 'has already passed'],
    [{ chore: 'disk-space', trigger: 'folder:{where}' }, 'which is not a param'],
    [{ chore: 'verified-archive', trigger: 'night' }, 'Leave the trigger out'],
    [{ chore: 'old-downloads', params: 'path=~/Nowhere' }, 'it has no ~/Nowhere'],
  ];
  const { calls, cards } = await world.say('Go on.', ...faults.map(([input]) => use('draft_instance', input)), 'Done.');
  expect(calls.map(({ result }) => result)).toEqual(faults.map(([, words]) => expect.stringContaining(words)));
  expect(cards).toEqual([]);
});

test('each core chore that the model is told of exists, and has those params', async () => {
  const world = await assistantWorld();
  for (const [id, params] of Object.entries(USUAL_CORE_CHORES)) {
    const keys = (await world.view(id)).params.map(({ key }) => key);
    expect(keys).toEqual(expect.arrayContaining(params.match(/\w+(?==)/g)));
  }
});
