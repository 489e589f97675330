import { describe, expect, test } from 'vitest';
import { AGENT } from '../features/agents/support.ts';
import { eventually } from '../support/processes.ts';
import { openChat } from './chat.ts';
import { press, shows } from './looking.ts';
import { photograph } from './photograph.ts';

const [BROKEN, MENDED] = ['echo "No table with the id prices" >&2; exit 1\n', 'echo Scraped.\n'];

describe.runIf(process.platform === 'linux')('a coding agent in the window', { timeout: 180_000 }, () => {
  test('a failed job is fixed by an agent, whose difference is applied and undone', async () => {
    const prepare = (home) => home.write('Scraper/scrape.sh', BROKEN);
    const { page, home, main, thread, go, call, errors } = await openChat({ prepare }, 'It replaced the whole script.');
    const dialog = page.getByRole('dialog');
    await go('Settings');
    await press(main, 'Add an agent');
    await dialog.getByLabel('Name', { exact: true }).fill('scripted');
    await dialog.getByLabel('Command').fill(AGENT.join(' '));
    await press(dialog, 'Save');
    await main.getByRole('button', { name: 'New task' }).scrollIntoViewIfNeeded();
    await photograph(page, 'agent-settings');

    const job = await call('jobs.add', {
      name: 'Nightly scraper',
      command: 'bash ~/Scraper/scrape.sh',
      trigger: 'night',
    });
    await call('chores.trust', { id: job.id, fingerprint: job.fingerprint });
    await call('chores.run', { id: job.id });
    await go('Receipts');
    await main.getByRole('button', { name: 'Fix with an agent' }).waitFor();
    await photograph(page, 'agent-failed-run');
    await press(main, 'Fix with an agent');
    const order = dialog.getByLabel('Task');
    await eventually(() => order.inputValue()).toContain('No table with the id prices');
    expect(await dialog.getByLabel('Folder').inputValue()).toBe('~/Scraper');
    await photograph(page, 'agent-start');
    await order.fill(
      `${await order.inputValue()}\n!plan Read the script|Mend it|Try it\n!ask echo 'echo Scraped.' >scrape.sh\n!hang`,
    );
    await press(dialog, 'Start');

    const card = main.getByRole('article', { name: 'Task 1' });
    await shows(card, /Needs you.*Mend it.*It asks: Run a command/s);
    await go('Today');
    await shows(main, /need/);
    await photograph(page, 'agent-asks');
    await card.getByRole('button', { name: 'Allow', exact: true }).click();
    await shows(card, /Now: echo/);
    await card.getByLabel('Say more').fill('That will do.');
    await press(card, 'Tell it');
    await shows(card, /Handed back.*It replaced the whole script.*exit 1.*echo Scraped/s);
    await photograph(page, 'agent-handed-back');
    expect(home.read('Scraper/scrape.sh')).toBe(BROKEN);

    await go('Assistant');
    await press(main, /Agent scripted/);
    await shows(thread, /handed back.*It replaced the whole script/s);
    await photograph(page, 'agent-conversation');
    await press(card, 'Apply');
    await shows(card, /Applied.*Undo/s);
    expect(home.read('Scraper/scrape.sh')).toBe(MENDED);
    expect((await call('chores.show', { id: job.id })).trust).toBe('lapsed');
    await photograph(page, 'agent-applied');
    await press(card, 'Undo');
    await eventually(() => home.read('Scraper/scrape.sh')).toBe(BROKEN);
    expect(errors).toEqual([]);
  });
});
