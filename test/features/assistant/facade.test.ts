import { expect, test, vi } from 'vitest';
import { DRAFT } from '../../../engine/common/contract/facts.ts';
import { BLANK_RULE } from '../../../engine/common/contract/rule-views.ts';
import { buildToolFacade } from '../../../engine/features/assistant/facade/tool-facade.ts';
import { snapshot } from '../../support/tree.ts';
import { assistantWorld, TIDY } from './support.ts';

vi.mock(import('../../../engine/features/assistant/facade/tool-facade.ts'), { spy: true });

const WRITES = 'echo x >~/stray; echo x >~/Work/only.txt; echo tried';

/** Every row of every table, less what records a preview: its run, the rows about that run, and the chore's `checked` and `rehearsed`. */
function tablesOf(db) {
  const previews = 'SELECT id FROM runs WHERE dry';
  const names = db.all(`SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'`);
  const rowsOf = (name) => {
    const hasRun = db.get(`SELECT 1 FROM pragma_table_info(?) WHERE name = 'run'`, name);
    const condition = name === 'runs' ? 'NOT dry' : hasRun ? `run IS NULL OR run NOT IN (${previews})` : 'true';
    return db.all(`SELECT * FROM ${name} WHERE ${condition}`).map(({ checked, rehearsed, ...row }) => row);
  };
  return Object.fromEntries(
    names
      .filter(({ name }) => !name.startsWith('sqlite_'))
      .map(({ name }) => [
        name,
        rowsOf(name)
          .map((row) => JSON.stringify(row))
          .sort()
          .join(),
      ]),
  );
}

test('no member of the facade changes anything but cards, pages, memory and previews', async () => {
  const world = await assistantWorld();
  world.write('Work/only.txt');
  world.write('Work2/other.txt');
  world.write(world.own('config/skills/helper/SKILL.md'), 'Helps.');
  world.write(world.page('user'), '');
  world.write(world.own('config/chores/mine/tidy.sh'), TIDY);
  world.chore('risky', { safety: 'red' }, 'true');
  world.write(world.page('concerns/move'), '# Move');
  world.chore('gauge', { verb: 'watch', safety: 'green', touches: 'nothing' }, 'echo alert=Full. >>"$AROMBA_RESULT"');
  await world.ask('risky');
  await world.run('gauge');
  await world.call('agents.add', { name: 'any', command: ['true'] });
  await world.say('Hello', 'Hello.');
  const [{ db }] = vi.mocked(buildToolFacade).mock.calls[0];
  const facade = vi.mocked(buildToolFacade).mock.results[0].value;
  const calls = {
    listChores: [],
    readChoreFile: ['tidy'],
    summariseChore: ['tidy'],
    parseTriggers: ['hourly'],
    searchRuns: [{ search: '', only: 'all', limit: 5, routine: false }],
    readRun: [1],
    listAlerts: [5],
    listWatchers: [],
    searchDecisions: ['', 'all'],
    readPolicy: [],
    listConcerns: [],
    draftSkill: ['helper', [{ path: 'SKILL.md', text: 'Helps more.' }]],
    draftInstructions: ['Be brief.'],
    listAgentTasks: [],
    draftAgentTask: ['any', 'Mend it.', '~/Work'],
    showPage: [{ name: 'a', title: 'A', html: '<p>' }],
    refuseSecrets: ['harmless'],
    draftPolicy: ['Ring seldom.'],
    draftConcern: [undefined, { title: 'A trip', why: '', state: '', watch: 'Delays.' }],
    draftConcernStatus: ['move', 'closed'],
    draftLabel: [1, 'ring'],
    readManual: ['chores'],
    readSkill: ['helper'],
    readMemory: [],
    searchConversations: ['Hello'],
    fetchPage: [world.model.url.replace('127.0.0.1', 'localhost')],
    runShell: [WRITES],
    runSkill: ['helper', `echo x >SKILL.md; ${WRITES}`],
    checkDraft: [TIDY],
    previewChore: ['tidy'],
    previewDraft: ['draft', TIDY],
    previewRule: ['File it', { ...BLANK_RULE, in: '~/Work', to: '~/Filed' }],
    previewInstance: [{ chore: 'folder-backup', params: { from: '~/Work', to: '~/Work2' }, trigger: 'night' }],
    resultRoom: [],
    remember: ['user', 'name', 'Ann'],
    addCard: [{ kind: 'run', chore: 'risky', fingerprint: 'any', title: 'Run it', lines: [] }],
    quoteResult: ['shell', 'text'],
    explainError: [new Error('A fault')],
  };
  // These need their programs and servers. planted.test.ts and browser.test.ts try them.
  const elsewhere = ['searchWeb', 'browse', 'screenshot', 'useServerTool', 'stageCommand', 'stageEdit'];
  expect(Object.keys(facade).sort()).toEqual(
    [...Object.keys(calls), ...elsewhere, 'home', 'memoryPages', 'setUp'].sort(),
  );

  const state = () => ({ ...snapshot(world.home), ...snapshot(world.own('config')), ...tablesOf(db) });
  // A chore's first preview gives it a row, to hold `checked`. That row must differ from the defaults in nothing else.
  db.run(`INSERT OR IGNORE INTO chores (id) VALUES ('tidy'), (?)`, DRAFT);
  const changes = {};
  for (const [member, input] of Object.entries(calls)) {
    const before = state();
    const result = await facade[member](...input);
    if (member === 'runShell' || member === 'runSkill') expect(result).toContain('tried');
    const after = state();
    const changed = Object.keys({ ...before, ...after }).filter((key) => before[key] !== after[key]);
    if (changed.length > 0) changes[member] = changed.sort();
  }
  expect(changes).toEqual({
    remember: ['/assistant', '/assistant/user.md', 'memory_versions'],
    addCard: ['cards'],
    showPage: ['result_pages'],
  });
}, 60_000);
