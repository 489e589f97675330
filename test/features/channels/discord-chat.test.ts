import { expect, test } from 'vitest';
import { STRANGER } from '../../support/discord-server.ts';
import { SWEEP } from '../../support/world.ts';
import { assistantWorld, TIDY, use } from '../assistant/support.ts';
import { times } from '../hooks/support.ts';
import { openWithDiscord } from './support.ts';

const WORK = '200000000000000002';
const PNG = Buffer.from('\x89PNG\r\n\x1a\n-and-so-on', 'latin1');

const openWithModel = () => openWithDiscord({ open: (options) => assistantWorld('openai', {}, options) });
const hasChore = async (world, id) => (await world.view(id)) !== undefined;

test('an answer is shown as it is written, by editing one message', async () => {
  const { world, discord, message } = await openWithModel();
  const goOn = Promise.withResolvers();
  world.model.steps.push({ text: 'Let me look.', ...use('list_chores') }, () => goOn.promise);
  discord.say('What do you do?');
  const answer = await message('Let me look.');
  goOn.resolve('I tidy up.');
  expect(await message('I tidy up.')).toBe(answer);
});

test('a long answer takes several messages, and loses nothing', async () => {
  const { world, discord, message } = await openWithModel();
  const text = `${times(300, (at) => `Line number ${at}.`).join('\n')}\nThe end.`;
  world.model.steps.push(text);
  discord.say('Go on.');
  await message('The end.');
  expect(discord.messages.map(({ content }) => content).join('')).toBe(text);
});

test('a picture reaches the model', async () => {
  const { world, discord, message } = await openWithModel();
  discord.picture = PNG;
  world.model.steps.push('A cat.');
  discord.say('', {
    attachments: [{ url: `${discord.origin}/attachments/1/cat.png`, filename: 'cat.png', size: PNG.length }],
  });
  await message('A cat.');
  expect(world.sent()).toContain(PNG.toString('base64'));
});

test("only the owner is heard, and on a server only in an area's channel", async () => {
  const { world, discord, message, replyTo } = await openWithModel();
  await world.call('areas.add', { name: 'Work' });
  discord.say('From a stranger', { user: STRANGER });
  discord.say('To my friends', { channel: WORK });
  await replyTo(discord.command('area', 'work', { channel: WORK }));
  world.model.steps.push('At your service.');
  discord.say('To you', { channel: WORK });
  expect((await message('At your service.')).channel).toBe(WORK);
  expect(await world.call('chat.list')).toMatchObject([{ area: 'Work', title: 'To you' }]);
});

test.each([
  ['its button', ({ discord, button }, card) => discord.click(card, button(card, 'Keep'))],
  ['/keep', ({ discord }) => discord.command('keep')],
])('a draft is shown whole, and kept by %s', async (_, keep) => {
  const opened = await openWithModel();
  const { world, discord, message, replyTo } = opened;
  world.model.steps.push(use('draft_chore', { id: 'tidy', text: TIDY }), 'Here it is.');
  discord.say('Tidy my work');
  const card = await message('Preview: nothing has been changed');
  expect((await message('aromba-plan')).content).toContain(SWEEP);
  await world.engine.tick();
  expect((await replyTo(keep(opened, card))).content).toContain('Kept as');
  expect(await world.view('tidy')).toMatchObject({ enabled: false, safety: 'red' });
});

test('an instance is shown with its schedule and its preview, and can be accepted', async () => {
  const { world, discord, message, replyTo, button } = await openWithModel();
  const input = { chore: 'disk-space', params: 'line=80', trigger: 'hourly' };
  world.model.steps.push(use('draft_instance', input), 'Here it is.');
  discord.say('Watch my disk');
  const card = await message('Preview: nothing has been changed');
  expect(card.content).toContain('runs by itself, without asking');
  await world.engine.tick();
  expect((await replyTo(discord.click(card, button(card, 'Accept')))).content).toContain('It is switched on');
});

test('a draft that is too long to show cannot be kept in any way', async () => {
  const { world, discord, message, replyTo } = await openWithModel();
  world.model.steps.push(use('draft_chore', { id: 'tidy', text: TIDY + '# More words.\n'.repeat(800) }), 'Here it is.');
  discord.say('Tidy my work');
  expect((await message('cannot be shown whole')).components).toEqual([]);
  expect((await replyTo(discord.command('keep'))).content).toContain('It was not kept');
  discord.say('/accept 1');
  await message('There is no command /accept');
  expect(await hasChore(world, 'tidy')).toBe(false);
});
