import { fstatSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { PICTURE_BYTES } from '../common/chat-limits.ts';
import { WINDOW_SOURCES } from '../common/contract/assistant-views.ts';
import { causeOf, messageOf, Refusal } from '../common/errors.ts';
import { size } from '../common/words.ts';
import { readStart } from '../platform/files/text.ts';
import { fullPath, number } from './arguments.ts';
import { followTurn } from './chat-turn.ts';
import { table, when } from './format.ts';
import { readHidden } from './read-hidden.ts';
import type { Session } from './session.ts';
import { addToolCommands } from './tool-commands.ts';

interface ChatOptions {
  new?: true;
  area?: string;
  conversation?: number;
  image: string[];
}

const PASTE_PAUSE = 30;
const PIPE_UNREAD =
  'What is piped in is not sent with a message. To send both: { echo MESSAGE; COMMAND; } | aromba chat';

const KEY_WORDS = {
  keychain: 'Its key is in the keychain.',
  file: 'Its key is in a private file.',
  environment: 'Its key comes from the environment.',
  none: 'It has no key.',
};

function inBase64(file: string): string {
  try {
    const { bytes, total } = readStart(file, PICTURE_BYTES, true);
    if (total > PICTURE_BYTES) throw new Error(`it is over the limit of ${size(PICTURE_BYTES)}`);
    return bytes.toString('base64');
  } catch (error) {
    throw new Refusal(`${file} cannot be sent: ${causeOf(error).replace('no longer', 'not')}.`, { cause: error });
  }
}

/** Lines that come at once were pasted, and are one message. Undefined on Ctrl-C and Ctrl-D. */
function nextMessage(): Promise<string | undefined> {
  const reader = createInterface({ input: process.stdin, output: process.stderr, prompt: '> ' });
  const lines: string[] = [];
  let pause: NodeJS.Timeout | undefined;
  return new Promise((resolve) => {
    reader.on('close', () => resolve(undefined));
    reader.on('line', (line) => {
      lines.push(line);
      clearTimeout(pause);
      pause = setTimeout(() => {
        // The paste's last line still waits for Enter.
        if (reader.line !== '') return;
        resolve(lines.join('\n'));
        reader.close();
      }, PASTE_PAUSE);
    });
    reader.prompt();
  });
}

async function chat(
  session: Session,
  words: string[],
  { area = 'general', image, ...options }: ChatOptions,
): Promise<void> {
  if (options.new && options.conversation !== undefined) throw new Refusal('Give --new or --conversation, not both.');
  const pictures = image.map(inBase64);
  const latest = options.new
    ? undefined
    : (await session.call('chat.list', { area })).find(({ origin }) => origin === 'user');
  let conversation = options.conversation ?? latest?.id;
  const turn = async (text: string): Promise<void> => {
    conversation = await followTurn(session, () =>
      session.call('chat.send', { conversation, area, text, pictures: pictures.splice(0) }),
    );
  };
  if (words.length > 0) {
    if (fstatSync(0).isFIFO()) session.tell([PIPE_UNREAD]);
    return turn(words.join(' '));
  }
  if (!session.interactive || session.json) return turn(process.stdin.isTTY ? '' : await readAll(process.stdin));
  session.tell(['Type a message, /chores or /keep. Ctrl-D ends.']);
  for (let line = await nextMessage(); line !== undefined; line = await nextMessage()) {
    if (line.trim()) await turn(line).catch((error) => session.tell(messageOf(error).split('\n')));
  }
}

async function testConnection(session: Session): Promise<void> {
  const { models, listed } = await session.call('assistant.models', {}).then(
    (names) => ({ models: names, listed: `The server's models: ${names.join(', ') || 'none'}.` }),
    (error) => ({ models: null, listed: `The server's models could not be listed. ${messageOf(error)}` }),
  );
  const { lines, warnings } = await session.call('assistant.test', {}).catch((error) => {
    // The list helps most when the model's name is wrong or missing.
    if (models) session.tell([listed]);
    throw error;
  });
  session.print({ ok: true, lines, warnings, models }, [...lines, ...warnings, listed]);
}

export function addAssistantCommands(program: Command, session: Session): void {
  program
    .command('chat [message...]')
    .description('one turn with the assistant, in the latest conversation')
    .option('--new', 'begin a new conversation')
    .option('--area <name>', 'the area of the conversation')
    .option('--conversation <n>', 'go on with this conversation', number)
    .option('--image <file>', 'add a picture', (file: string, others: string[]) => [...others, fullPath(file)], [])
    .action((words: string[], options: ChatOptions) => chat(session, words, options));

  program
    .command('chats [words...]')
    .description('list the conversations, or search them')
    .action(async (words: string[]) => {
      const found = await session.call('chat.list', { search: words.join(' ') });
      const rows = found.map(({ id, at, area, title, excerpt }) => [
        String(id),
        when(at),
        area,
        (excerpt ?? title).replace(/\s+/g, ' '),
      ]);
      session.print(found, found.length > 0 ? table(rows) : ['No conversation was found.']);
    });

  program
    .command('explain')
    .argument('<n>', 'the number of a run', number)
    .description('have the assistant explain a run')
    .option('--alert', 'the number is that of an alert')
    .action(async (id: number, { alert }: { alert?: true }) => {
      await followTurn(session, () => session.call(alert ? 'chat.explainAlert' : 'chat.explainRun', { id }));
    });

  const group = program.command('assistant').description("the assistant's model, its use today, and its areas");
  group
    .command('status', { isDefault: true })
    .description('show the model, what it is sent, and the tokens used today')
    .action(async () => {
      const status = await session.call('assistant.status', {});
      const { model, server, key, use, sent, window, waits = [] } = status;
      const [tokens, budget] = [use.tokens, use.budget].map((each) => each.toLocaleString('en'));
      const on = [
        `The model is ${model} at ${server?.host}. ${KEY_WORDS[key]}`,
        ...(window
          ? [`Its context window is ${window.tokens.toLocaleString('en')} tokens, ${WINDOW_SOURCES[window.from]}.`]
          : []),
        ...waits,
        `Used today: ${tokens} of ${budget} tokens.`,
      ];
      const off = [
        'The assistant is off. To switch it on, set assistant.url and assistant.model with "aromba config set".',
      ];
      session.print(status, model ? [...on, ...sent.map((line, at) => (at > 0 ? `  ${line}` : line))] : off);
    });
  group
    .command('test')
    .description("test the connection with a tool call, and list the server's models")
    .action(() => testConnection(session));
  group
    .command('key')
    .description("store the server's key, which is read from stdin")
    .option('--forget', 'remove the stored key')
    .action(async ({ forget }: { forget?: true }) => {
      await session.call('assistant.key', { key: forget ? null : await readHidden('The key') });
      const { key } = await session.call('assistant.status', {});
      session.print({ key }, [KEY_WORDS[key]]);
    });
  group
    .command('areas [new]')
    .description('list the areas, or add one')
    .action(async (name: string | undefined) => {
      if (name !== undefined) await session.call('areas.add', { name });
      const areas = await session.call('areas.list', {});
      session.print(areas, areas);
    });
  addToolCommands(program, group, session);
}
