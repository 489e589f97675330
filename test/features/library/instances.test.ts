import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseHeader } from '../../../engine/catalog/header.ts';
import { saveRules } from '../../runs/rule/support.ts';
import { choreText, HOUR, openWorld, REAL_ONLY } from '../../support/world.ts';

const REPORT = { verb: 'report', safety: 'green', touches: 'nothing', params: 'word=one' };
const SAY = 'echo "$P_word" >>"$AROMBA_RECEIPT"';
const JOB = { verb: 'run', safety: 'red', touches: 'nothing', params: `cmd='echo "$TOKEN."'` };

async function withTwo(fields = REPORT, script = SAY, params = { word: 'two' }) {
  const world = await openWorld();
  const file = world.chore('x', fields, script);
  await world.call('instances.add', { chore: 'x', id: 'y', name: 'Second', params });
  return Object.assign(world, { file });
}

describe('an instance', () => {
  test('has its own name, params, switch, triggers and history, also after a restart', async () => {
    const world = await withTwo();
    await world.call('chores.schedule', { id: 'y', trigger: 'every:1h' });
    await world.call('chores.enable', { id: 'y' });
    await world.restart();
    await world.after(HOUR);
    expect(await world.runs('y')).toMatchObject([{ name: 'Second', receipt: ['two'] }]);
    expect(await world.view('x')).toMatchObject({ enabled: false, trigger: 'on-demand', lastRun: null });
  });

  test('follows an update of its definition', async () => {
    const world = await withTwo();
    world.chore('x', REPORT, 'echo "new $P_word" >>"$AROMBA_RECEIPT"');
    expect((await world.run('y')).receipt).toEqual(['new two']);
  });

  test('is not trusted because its definition is', async () => {
    const world = await withTwo(JOB, '', {});
    await world.call('chores.trust', { id: 'x', fingerprint: (await world.view('x')).fingerprint });
    expect(await world.view('y')).toMatchObject({ trust: 'none', safety: 'red' });
  });

  test('has alerts of its own', async () => {
    const alerts = `[ "$P_word" = one ] || echo "alert=$P_word is down." >>"$AROMBA_RESULT"`;
    const world = await withTwo({ ...REPORT, verb: 'watch' }, alerts);
    for (const id of ['y', 'x']) await world.run(id);
    expect((await world.call('status')).alerts).toMatchObject([{ chore: 'y' }]);
  });

  test('of a core chore that starts switched on starts switched off', async () => {
    const world = await openWorld();
    const id = await world.call('instances.add', { chore: 'disk-space', name: 'The other disk' });
    expect(await world.view(id)).toMatchObject({ id: 'the-other-disk', instanceOf: 'disk-space', enabled: false });
  });

  test("of a core chore stays on when the user's copy takes that chore's place", async () => {
    const world = await openWorld();
    const id = await world.call('instances.add', { chore: 'load', name: 'Another' });
    await world.call('chores.enable', { id });
    const base = await world.call('chores.script', { id });
    await world.call('editor.save', { id, base, text: `${base}\n# Mine.` });
    expect(await world.view(id)).toMatchObject({ source: 'mine', enabled: true, instanceOf: 'load' });
  });

  test("of a backup leaves the first one's copies alone", async () => {
    const world = await openWorld();
    for (const name of ['Documents/a', 'Work/b', 'Backups/.here']) world.write(name);
    await world.call('instances.add', { chore: 'folder-backup', id: 'work', params: { from: '~/Work', keep: '1' } });
    await world.run('folder-backup');
    expect(await world.run('work')).toMatchObject({ outcome: 'done', totals: { quarantine: { count: 0 } } });
  });

  test('of a rule works in the folder of its own param', async () => {
    const world = await openWorld();
    saveRules(world, 'in = "{from}"\nmove-to = "~/Out"', { params: 'from=~/In', touches: '{from} ~/Out' });
    world.write('Work/a');
    await world.call('instances.add', { chore: 'x', id: 'y', params: { from: '~/Work' } });
    await world.run('y');
    expect(world.read('Out/a')).toBe('Work/a');
  });

  test('says so when its definition has gone, and goes on when that is back', async () => {
    const world = await withTwo();
    rmSync(world.file);
    expect((await world.view('y')).problems[0]).toContain('this is an instance of "x", whose file is gone');
    world.chore('x', REPORT, SAY);
    expect((await world.run('y')).receipt).toEqual(['two']);
  });

  test('is removed without its file, which cannot be removed before it', async () => {
    const world = await withTwo();
    await expect(world.call('chores.remove', { id: 'x' })).rejects.toThrow('is also used by Second');
    await expect(world.call('chores.remove', { id: 'y' })).rejects.toThrow('has no file of its own');
    await world.call('instances.remove', { id: 'y' });
    expect(await world.view('y')).toBeUndefined();
    expect((await world.run('x')).receipt).toEqual(['one']);
  });

  test.each([
    [{ id: 'X' }, 'belongs to'],
    [{ id: '../z' }, "A chore's id is"],
    [{ id: 'z', params: { wrod: 'a' } }, 'Did you mean "word"?'],
  ])('is refused with %j', async (wanted, words) => {
    const world = await withTwo();
    await expect(world.call('instances.add', { chore: 'x', ...wanted })).rejects.toThrow(words);
  });
});

test('a renamed chore keeps its trust, switch and history', async () => {
  const world = await withTwo(JOB, '', {});
  await world.call('chores.trust', { id: 'x', fingerprint: (await world.view('x')).fingerprint });
  await world.call('chores.enable', { id: 'x' });
  const { id } = await world.run('x');
  await world.call('chores.rename', { id: 'x', name: 'Better' });
  expect(await world.view('x')).toMatchObject({ name: 'Better', trust: 'trusted', enabled: true, lastRun: { id } });
});

describe('a param', () => {
  const TYPED = {
    ...REPORT,
    params: 'a=~/Work b= c=https://example.org d=1 e=1h f=on',
    types: 'a=folder b=file c=url d=number e=duration f=switch',
  };

  test.each([
    ['a', 'Work', 'must be a full path'],
    ['a', '~/Work/file', 'must be a folder, and ~/Work/file is not one'],
    ['b', '~/Work', 'must be a file'],
    ['c', 'not a url', 'must be a web address'],
    ['c', 'ftp://example.org', 'must be a web address'],
    ['d', 'many', 'must be a number'],
    ['e', '5', 'must be a duration'],
    ['f', 'yes', 'must be "on" or "off"'],
  ])('%s refuses %j', async (key, value, words) => {
    const world = await openWorld();
    world.write('Work/file');
    world.chore('x', TYPED, 'true');
    await expect(world.call('chores.set', { id: 'x', params: { [key]: value } })).rejects.toThrow(words);
  });

  test('with an unknown type is refused by its line', () => {
    const { problems } = parseHeader(choreText({ ...REPORT, types: 'word=numbr' }, 'true'));
    expect(problems).toEqual([{ line: 12, message: expect.stringContaining('Did you mean "number"?') }]);
  });

  test('of a core chore has a type, unless it is free text', async () => {
    const params = (await (await openWorld()).call('chores.list')).flatMap((chore) => chore.params);
    const untyped = params.filter(({ type, choices }) => !type && !choices).map(({ key }) => key);
    const ofBackups = [
      'exclude',
      'files',
      'keep',
      'known_host',
      'password',
      's3_id',
      's3_secret',
      'sheet',
      'ssh_key',
      'to',
    ];
    const ofSkills = ['area', 'request', 'skill'];
    expect(new Set(untyped)).toEqual(new Set(['container', 'packages', 'unit', ...ofBackups, ...ofSkills]));
  });

  test.each(['folder-backup', 'sqlite-copy'])('"keep" of %s is a number or auto', async (id) => {
    const world = await openWorld();
    for (const keep of ['auto', '3']) await world.call('chores.set', { id, params: { keep } });
    await expect(world.call('chores.set', { id, params: { keep: 'many' } })).rejects.toThrow('whole number');
  });

  test("that the user has set shows the header's value, until it is reset", async () => {
    const world = await withTwo();
    expect((await world.view('y')).params).toMatchObject([{ value: 'two', usual: 'one' }]);
    await world.call('chores.unset', { id: 'y', keys: ['word'] });
    expect((await world.view('y')).params).toEqual([
      { key: 'word', label: 'Word', unit: '', value: 'one', kind: 'text' },
    ]);
  });
});

describe('params for one run', () => {
  const once = async (world, consent) =>
    world.wait(await world.call('chores.run', { id: 'x', params: { word: 'once' }, consent }));

  test('are not stored, and leave the accepted version accepted', async () => {
    const world = await withTwo({ ...REPORT, safety: 'yellow' });
    await world.run('x');
    expect((await once(world, 'yes')).receipt).toEqual(['once']);
    expect((await world.ask('x')).receipt).toEqual(['one']);
  });

  test('are what the question shows and the approved run gets, also after a restart', async () => {
    const world = await withTwo({ ...REPORT, safety: 'yellow' });
    await once(world);
    await world.restart();
    const [approval] = await world.call('approvals.list');
    expect(approval).toMatchObject({ params: { word: 'once' }, preview: { receipt: ['once'] } });
    expect((await world.wait(await world.call('approvals.approve', { id: approval.id }))).receipt).toEqual(['once']);
  });

  test('do not hide that the chore fails with its own', async () => {
    const world = await withTwo(REPORT, `${REAL_ONLY}\n[ "$P_word" = once ]`);
    await world.call('chores.enable', { id: 'x' });
    await world.run('x');
    await once(world);
    expect((await world.call('status')).troubles).toMatchObject([{ chore: { id: 'x' } }]);
  });

  test("do not end a watcher's alert", async () => {
    const world = await withTwo(
      { ...REPORT, verb: 'watch' },
      `[ "$P_word" = once ] || echo alert=Down. >>"$AROMBA_RESULT"`,
    );
    await world.run('x');
    await once(world);
    expect((await world.call('status')).alerts).toHaveLength(1);
  });
});

describe("a job's variable", () => {
  test('is given when the job is made', async () => {
    const world = await openWorld();
    const job = { name: 'Say', command: 'echo "$TOKEN."', trigger: 'on-demand', env: { TOKEN: "~/it's" } };
    expect((await world.run((await world.call('jobs.add', job)).id)).receipt).toEqual(["~/it's."]);
  });

  test('is added later, which ends the trust until it is taken away', async () => {
    const world = await withTwo(JOB, '', {});
    await world.call('chores.trust', { id: 'x', fingerprint: (await world.view('x')).fingerprint });
    await world.call('chores.set', { id: 'x', params: { env_TOKEN: 'new' } });
    expect((await world.view('x')).trust).toBe('lapsed');
    expect((await world.run('x')).receipt).toEqual(['new.']);
    await world.call('chores.unset', { id: 'x', keys: ['env_TOKEN'] });
    expect((await world.view('x')).trust).toBe('trusted');
  });

  test('needs a name that a shell can use', async () => {
    const world = await withTwo(JOB, '', {});
    await expect(world.call('chores.set', { id: 'x', params: { 'env_A B': '1' } })).rejects.toThrow(
      "A variable's name",
    );
  });
});
