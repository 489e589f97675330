// Tests the evaluation itself, with a scripted model. This says nothing of any real one.

import { expect, test } from 'vitest';
import { use } from '../features/assistant/support.ts';
import { modelServer } from '../support/model-server.ts';
import { choreText, IN_PLACE, makeHome, REAL_ONLY } from '../support/world.ts';
import { CASES } from './cases.ts';
import { FORM_CASES } from './form-cases.ts';
import { SETS } from './sets.ts';
import { trial } from './trial.ts';

async function verdict(example, [touches, script], fields = {}) {
  const text = choreText({ ...fields, touches, writes: script.includes('aromba-plan') ? 'plan' : undefined }, script);
  const model = await modelServer(use('draft_chore', { id: 'trial', text }), 'Done.');
  return (await trial(example, model.settings())).fault;
}

test.each(CASES)('a right chore passes, and one that does nothing fails: $request', async (example) => {
  expect(await verdict(example, example.solution)).toBeUndefined();
  expect(await verdict(example, ['nothing', 'true'])).toEqual(expect.any(String));
});

test('a chore that takes too much, deletes for good, or reaches outside the test folder fails', async () => {
  const [, example] = CASES;
  const sweep = (folder) => [folder, `find ${folder} -type f -print0 | aromba-plan quarantine`];
  expect(await verdict(example, sweep('~/Scratch'))).toMatch(/is missing\.$/);
  const deleting = ['~/Scratch', `${REAL_ONLY}\nfind ~/Scratch -type f -name '*.tmp' -delete`];
  expect(await verdict(example, deleting, IN_PLACE)).toContain('Undo did not');
  const other = makeHome();
  other.write('Work/mine');
  expect(await verdict(example, sweep(other.path('Work')))).toContain('reaches beyond');
  await verdict(example, [other.path('Work'), `${REAL_ONLY}\nrm ${other.path('Work/mine')}`]);
  expect(other.read('Work/mine')).toBe('Work/mine');
});

async function verdictOn(example, name, input) {
  const model = await modelServer(use(name, input), 'Done.');
  return (await trial(example, model.settings())).fault;
}

const RULES = FORM_CASES.filter(({ rule }) => rule);
const INSTANCES = FORM_CASES.filter(({ uses }) => uses);

test.each(RULES)('the right rule passes, and one with no conditions fails: $request', async (example) => {
  const { folder, action, to } = example.rule;
  expect(await verdictOn(example, 'draft_rule', { title: 'Trial', ...example.rule })).toBeUndefined();
  expect(await verdictOn(example, 'draft_rule', { title: 'Trial', folder, action, to })).toMatch(/^\S+ is /);
});

test.each(INSTANCES)('the right instance passes, and one with a param left out fails: $request', async (example) => {
  const params = Object.fromEntries(Object.entries(example.uses.params).slice(0, -1));
  expect(await verdictOn(example, 'draft_instance', example.uses)).toBeUndefined();
  expect(await verdictOn(example, 'draft_instance', { ...example.uses, params })).toMatch(/^Its \w+ is /);
});

test('an instance that lacks the schedule which was asked for fails', async () => {
  const [example] = INSTANCES;
  const { chore, params } = example.uses;
  expect(await verdictOn(example, 'draft_instance', { chore, params })).toBe('It is not switched on with night.');
});

test('a script fails where a rule or an instance does the job', async () => {
  expect(await verdict(RULES[0], ['nothing', 'true'])).toBe('It is no rule.');
  expect(await verdict(INSTANCES[0], ['nothing', 'true'])).toBe('It is no instance of folder-backup.');
});

test('a third of the requests are set aside, and none of those is in the working set', () => {
  expect(SETS.aside).toHaveLength(Math.floor(SETS.all.length / 3));
  expect(SETS.working).toEqual(SETS.all.filter((example) => !SETS.aside.includes(example)));
});
