import { chmodSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { makeHome } from '../../support/world.ts';
import { agentWorld, DONE_ONE } from './support.ts';

const login = (one, two = 'two') => ({ one: { access: one, refresh: 'lasting' }, two: { access: two, refresh: two } });
const renewTo = (value) => `echo '${JSON.stringify(value)}' >~/login.json`;

async function withLogin(options) {
  const home = makeHome();
  home.write('login.json', JSON.stringify(login('one')));
  const world = await agentWorld({ home, setup: { logins: ['~/login.json'] }, ...options });
  return Object.assign(world, { login: () => JSON.parse(world.read('login.json')) });
}

describe.runIf(process.platform === 'linux')('a login that an agent renews', () => {
  /** The user's own agent writes `mine` while the task works, and then the task's writes `theirs`. */
  async function renewBoth(mine, theirs) {
    const world = await withLogin();
    const task = await world.start('!run true\n!hang');
    await world.until(task, DONE_ONE);
    world.write('login.json', JSON.stringify(mine));
    await world.more(task, `!run ${renewTo(theirs)}`);
    await world.act('discard', task);
    return world.login();
  }

  test('its stale tokens never replace those that the user has renewed', async () => {
    expect(await renewBoth(login('one', 'mine'), login('theirs'))).toEqual(login('theirs', 'mine'));
  });

  test('a login file that cannot be written does not end the task, and the user is told', async () => {
    const world = await withLogin({ ordinaryUser: true });
    chmodSync(world.path('login.json'), 0o444);
    const first = await world.work(`!run ${renewTo(login('theirs'))}; touch made`);
    expect(first).toMatchObject({ state: 'ready', remark: expect.stringMatching(/renewed its login.*login\.json/) });
    const second = await world.more(first, '!run cat ~/login.json');
    expect(second.text).toContain('theirs');
    expect((await world.apply(second)).outcome).toBe('done');
    expect(readdirSync(world.own('data/agents'))).toEqual([]);
  });
});
