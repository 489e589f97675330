import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { STRANGER } from '../../support/discord-server.ts';
import { openWithDiscord } from '../channels/support.ts';
import { agentWorld } from './support.ts';

describe.runIf(process.platform === 'linux')("an agent's task in Discord", () => {
  test('one message follows it, and its difference is read and applied there', async () => {
    const { world, discord, message, button, replyTo } = await openWithDiscord({ open: agentWorld });
    await world.start('!plan Look|Fix\n!ask echo fixed >scrape.py\n!hang');
    const ask = await message('echo fixed');
    const status = await message('needs you');
    await message('▸ Fix');
    discord.click(ask, button(ask, 'Allow'));
    await message('Now: ✓ echo fixed');
    discord.say('/agent 1 Please go on.');
    expect(await message('It says: Done after prompt 2.')).toBe(status);
    await message('has handed back its work');

    const forged = { custom_id: `agent:1:apply-${(await world.act('show', { id: 1 })).trial}` };
    expect((await replyTo(discord.click(status, forged))).content).toContain('no longer waits');
    discord.click(status, button(status, 'Show the difference'));
    await message('+fixed');
    const summary = await message('Create');
    expect((await replyTo(discord.click(summary, button(summary, 'Apply'), { user: STRANGER }))).content).toContain(
      'obeys only',
    );
    expect(existsSync(world.path('Work/scrape.py'))).toBe(false);
    await replyTo(discord.click(summary, button(summary, 'Apply')));
    expect(world.read('Work/scrape.py')).toBe('fixed\n');
    expect(discord.buttonsOf(await message(': applied'))).toEqual([]);
  });

  test('a difference that cannot be shown whole cannot be applied there', async () => {
    const { world, discord, message, button, replyTo } = await openWithDiscord({ open: agentWorld });
    await world.work('!run head -c 9 /dev/zero >binary');
    const status = await message(': handed back');
    expect((await replyTo(discord.click(status, button(status, 'Show the difference')))).content).toContain(
      'cannot be shown whole',
    );
  });
});
