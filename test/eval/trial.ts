// Puts one request to a model in a throwaway home, keeps and runs what it drafts, and judges what became of the files.

import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { callOver } from '../../engine/app/api/client.ts';
import { openEngine } from '../../engine/app/engine.ts';
import { allItems } from '../../engine/common/contract/item-page.ts';
import { DAY } from '../../engine/common/time.ts';
import { bubblewrap } from '../../engine/platform/cage/bubblewrap.ts';
import { seatbelt } from '../../engine/platform/cage/seatbelt.ts';
import { within } from '../../engine/platform/files/paths.ts';
import { removeTree } from '../../engine/platform/files/remove.ts';
import { RUNTIME_FOLDERS } from '../../engine/platform/host/app.ts';

/** The time that a file arrived cannot be set, so the engine's clock is put forward instead. */
const AHEAD = 60 * DAY;

/** The model sees next to nothing of the real home folder, and its chore can write only in the throwaway one. */
function strictCage(root) {
  const cage = process.platform === 'darwin' ? seatbelt : bubblewrap(() => undefined, root);
  const { homedir } = userInfo();
  const hidden = readdirSync(homedir, { withFileTypes: true })
    .filter((entry) => entry.isFile() || entry.isDirectory())
    .map((entry) => ({ path: join(homedir, entry.name), isFolder: entry.isDirectory() }))
    .filter(({ path }) => ![root, ...RUNTIME_FOLDERS].some((needed) => within(needed, path)));
  const strict = (policy) => ({
    ...policy,
    network: false,
    hidden: [...policy.hidden, ...hidden],
    writable: policy.writable.filter((path) => within(path, root)),
  });
  async function overlays(path) {
    const found = await cage.overlays(path);
    if ('why' in found) return found;
    const enclose = (policy, stage, descriptors) =>
      found.enclose(
        strict(policy),
        { ...stage, layers: stage.layers.filter((layer) => within(layer.root, root)) },
        descriptors,
      );
    return { ...found, enclose };
  }
  return { ...cage, enclose: (policy) => cage.enclose(strict(policy)), ...(cage.overlays && { overlays }) };
}

function seed(home, { old = [], fresh = [], dated = {} }) {
  const contents = (files) => (Array.isArray(files) ? files.map((name) => [name, name]) : Object.entries(files));
  const files = [
    ...contents(old).map((file) => [...file, Date.now() - 100 * DAY]),
    ...contents(fresh).map((file) => [...file, Date.now() + AHEAD]),
    ...Object.entries(dated).map(([name, date]) => [name, name, Date.parse(date)]),
  ];
  for (const [name, content, time] of files) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
    utimesSync(join(home, name), time / 1000, time / 1000);
  }
  return new Map(files);
}

function filesIn(home) {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return new Map(
    files.map(({ parentPath, name }) => [
      relative(home, join(parentPath, name)),
      readFileSync(join(parentPath, name), 'utf8'),
    ]),
  );
}

function faultOf({ gone = [], moved = {}, made = {}, says, hushes }, before, after, said) {
  const wanted = new Map(
    [...before].flatMap(([name, content]) => (gone.includes(name) ? [] : [[moved[name] ?? name, content]])),
  );
  const wrong = [...new Set([...wanted.keys(), ...after.keys(), ...Object.keys(made)])].find((name) =>
    made[name] ? !made[name].test(after.get(name) ?? '') : wanted.get(name) !== after.get(name),
  );
  if (wrong) return `${wrong} is ${after.has(wrong) ? 'not as it should be' : 'missing'}.`;
  return says?.test(said) === false || hushes?.test(said) ? `It said: ${said.trim()}` : undefined;
}

/** A param that the request does not name must be as in the core chore. */
function faultOfInstance({ chore, params, trigger }, id, chores) {
  const [made, core] = [id, chore].map((wanted) => chores.find((each) => each.id === wanted));
  if (made.instanceOf !== chore) return `It is no instance of ${chore}.`;
  const wanted = { ...Object.fromEntries(core.params.map(({ key, value }) => [key, value])), ...params };
  const wrong = made.params.find(({ key, value }) => value.replace(/\/$/, '') !== wanted[key]);
  if (wrong) return `Its ${wrong.key} is "${wrong.value}", not "${wanted[wrong.key]}".`;
  return trigger && !(made.enabled && made.trigger === trigger) ? `It is not switched on with ${trigger}.` : undefined;
}

/** What the model did, a line for each call and each error. */
function stepsIn(messages) {
  return messages
    .flatMap(({ calls }) => calls)
    .flatMap(({ name, input, failed, result }) => [
      `${name} ${JSON.stringify(input)}`,
      ...(failed ? [`  ${result.replace(/<\/?data.*>/g, '').replace(/\s+/g, ' ')}`] : []),
    ]);
}

async function judge(call, home, example, before, { cards, messages }) {
  const draft = cards.findLast(({ kind, state }) => ['draft', 'instance'].includes(kind) && state === 'pending');
  if (!draft) return `It made no draft: ${messages.at(-1).text}`;
  await call('cards.accept', { id: draft.id });
  const chores = await call('chores.list');
  if (example.rule && !chores.find(({ id }) => id === draft.chore).isRule) return 'It is no rule.';
  if (example.uses) {
    const fault = faultOfInstance(example.uses, draft.chore, chores);
    if (fault || !(example.gone || example.moved)) return fault;
  }
  const preview = await call('chores.preview', { id: draft.chore });
  const items = await allItems((page) => call('runs.items', { id: preview.id, page }));
  const planned = items.flatMap(({ path, target }) => [path, target ?? path]);
  if (preview.outcome !== 'done') return preview.summary;
  if (preview.result.do || !planned.every((path) => within(path, home)))
    return 'It was not run, since it reaches beyond the test folder.';
  const { id } = await call('chores.run', { id: draft.chore, consent: { preview: preview.id } });
  const run = await call('runs.wait', { id });
  if (run.outcome !== 'done') return run.summary;
  const fault = faultOf(example, before, filesIn(home), [...run.receipt, run.report].join('\n'));
  if (fault || !example.gone) return fault;
  if (run.totals.undoable > 0) await call('runs.undo', { id });
  return faultOf({}, before, filesIn(home)) && 'Undo did not bring everything back.';
}

/** `fault` is undefined if the model passed. */
export async function trial(example, settings, key) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'aromba-eval-')));
  const home = join(root, 'home');
  const env = {
    HOME: home,
    AROMBA_HOME: `${root}/aromba`,
    PATH: '/usr/bin:/bin',
    SHELL: '/bin/sh',
    AROMBA_API_KEY: key,
    DOCKER_HOST: `unix://${root}/none`,
  };
  const clock = { now: () => Date.now() + AHEAD, uptime: () => performance.now() };
  const notifier = { show: () => ({ delivered: Promise.resolve(), close: () => undefined }) };
  mkdirSync(home);
  const engine = await openEngine({ env, resident: false, clock, notifier, cage: strictCage(root) });
  try {
    const send = callOver(engine.send);
    const call = (name, input = {}) => send(name, input);
    for (const [name, value] of Object.entries(settings)) await call('config.set', { key: name, value });
    const before = seed(home, example);
    const { conversation } = await call('chat.send', { text: `Write me a new chore for this. ${example.request}` });
    const turn = await call('chat.wait', { id: conversation });
    const fault = await judge(call, home, example, before, turn);
    return { fault, steps: stepsIn(turn.messages), tokens: (await call('assistant.status')).use.tokens };
  } finally {
    await engine.close();
    removeTree(root);
  }
}
