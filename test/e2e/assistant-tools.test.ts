import { describe, expect, test } from 'vitest';
import { use } from '../features/assistant/support.ts';
import { MCP_SERVER, siteAt } from '../features/assistant/tool-support.ts';
import { saveFlow } from '../runs/flow/support.ts';
import { eventually } from '../support/processes.ts';
import { openChat } from './chat.ts';
import { press, shows } from './looking.ts';
import { photograph } from './photograph.ts';

describe.runIf(process.platform === 'linux')("the assistant's tools in the window", { timeout: 180_000 }, () => {
  test('they are set up in Settings, and a change is read, accepted and undone', async () => {
    const prepare = (home) => {
      home.write('Work/list.txt', 'milk\n');
      saveFlow(home, `f.prompt('ask', 'Have a look.', { tools: ['edit_file'] });`);
    };
    const { page, home, model, main, thread, say, go, call, errors } = await openChat({ prepare });
    await go('Settings');
    await main.getByRole('switch', { name: 'Changing files' }).click();
    await press(main, 'Add a server');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name', { exact: true }).fill('notes');
    await dialog.getByLabel('Command or address').fill(MCP_SERVER.join(' '));
    await press(dialog, 'Add the server');
    await press(main, /\d+ tools, of which 0/);
    await main.getByRole('switch', { name: 'Run echo without asking' }).click();
    await shows(main, /of which 1 may run/);
    await photograph(page, 'tools-settings');

    await go('Assistant');
    model.steps.push(
      use('edit_file', { path: '~/Work/list.txt', old: 'milk', text: 'tea' }),
      'Have a look.',
      'It says tea now.',
    );
    await say('Tea, not milk');
    const card = thread.getByRole('article', { name: 'Edit ~/Work/list.txt' });
    await shows(card, /milk.*tea.*Nothing has been changed yet/s);
    await photograph(page, 'tools-change');
    await press(card, 'Accept');
    await eventually(() => home.read('Work/list.txt')).toBe('tea\n');
    await shows(card, /Undo/);
    await photograph(page, 'tools-changed');
    await press(card, 'Undo');
    await eventually(() => home.read('Work/list.txt')).toBe('milk\n');

    model.steps.push(use('edit_file', { path: '~/Work/new.txt', text: 'From a flow' }), 'Proposed.');
    await call('chores.run', { id: 'trial', consent: 'yes' });
    await go('Today');
    const waiting = main.getByRole('article', { name: 'Write ~/Work/new.txt' });
    await shows(waiting, /From a flow/);
    await photograph(page, 'tools-inbox');
    await press(waiting, 'Accept');
    await shows(waiting, /Undo/);
    expect(errors).toEqual([]);
  });

  test('a page shows and updates, runs and fetches nothing, and its button only sends its words', async () => {
    const { url, heard } = await siteAt('127.0.0.1', {});
    const html = (
      size,
    ) => `<meta http-equiv="refresh" content="0;url=${url}"><link rel="stylesheet" href="${url}"><link rel="preconnect" href="${url}">
      <style>@import "${url}"; h1 { color: rgb(0, 100, 0); background: url(${url}) }</style><h1>Photos: ${size}</h1>
      <svg width="300" height="24" role="img" aria-label="A bar"><rect width="200" height="24" fill="teal"/></svg><img alt="" src="${url}" onerror="top.reached = 1">
      <script>top.reached = 1; fetch("${url}")</script><iframe src="${url}"></iframe><p><a href="${url}" target="_top">A link</a></p>
      <form action="${url}"><button onclick="top.reached = 1">/accept 1</button></form>`;
    const showing = (size) => [use('show_page', { name: 'sizes', title: 'Sizes', html: html(size) }), 'There.'];
    const { page, model, thread, say, call } = await openChat({}, ...showing('4 GB'), ...showing('2 GB'));
    await call('config.set', { key: 'assistant.pages', value: 'on' });
    await say('What takes room?');
    const frame = page.frameLocator('iframe');
    await shows(frame.locator('h1'), /4 GB/);
    expect(
      await page.evaluate(
        () => getComputedStyle(document.querySelector('iframe').contentDocument.querySelector('h1')).color,
      ),
    ).toBe('rgb(0, 100, 0)');
    await shows(thread, /There\./);
    await photograph(page, 'tools-page');
    await frame.getByText('A link').click();
    await frame.getByRole('button').click();
    await shows(frame.locator('h1'), /2 GB/);
    expect(model.requests[2].raw).toMatch(/\/accept 1.*pressed a button/);

    // The frame itself must hold, whatever gets past the cleaning.
    const reached = await page.evaluate(async (address) => {
      const inner = document.querySelector('iframe').contentDocument;
      inner.body.append(
        inner
          .createRange()
          .createContextualFragment(`<script>top.reached = 1</script><img src="${address}" onerror="top.reached = 1">`),
      );
      await new Promise((resolve) => inner.body.lastChild.addEventListener('error', resolve));
      return window.reached;
    }, url);
    expect(reached).toBeUndefined();
    expect(heard).toEqual([]);
  });

  test('a skill is shown, installed and granted the network', async () => {
    const { page, main, call, errors } = await openChat({
      prepare: (home) => home.write('tides/SKILL.md', 'Tells the tides.'),
    });
    await press(main, /Memory/);
    await press(main, 'Folder and model');
    await main.getByLabel('Folder').fill('~/Work');
    await press(main, 'Save');
    await shows(main, /Saved\./);
    await photograph(page, 'tools-area');
    await press(main, 'Skills');
    await press(main, 'Add a skill');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Folder or git address').fill('~/tides');
    await press(dialog, 'Show it');
    await shows(dialog, /SKILL.md.*Tells the tides/s);
    await photograph(page, 'tools-skill');
    expect(await call('areas.skills')).toEqual([]);
    await press(dialog, 'Install');
    await press(main, 'Network and secrets');
    await dialog.getByRole('switch', { name: 'The network' }).click();
    await press(dialog, 'Save');
    await shows(main, /Its programs get the network/);
    await photograph(page, 'tools-skills');
    expect(errors).toEqual([]);
  });
});
