// What an installed Aromba must do. Each check uses it as its user would.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { User } from './user.ts';

interface Run {
  id: number;
  outcome: string;
  summary: string;
  changes: { path: string }[];
}

const DOWNLOAD = 'Downloads/old report.pdf';
const CONTENT = 'The only copy.\n';
const CHORE = '.config/aromba/chores/mine/stray.sh';
const STRAY = `# ---
# name: Stray
# about: Writes where it said that it would, and where it did not.
# verb: prepare
# os: linux, mac
# safety: yellow
# touches: files in ~/Inside
# needs: none
# trigger: on-demand
# default: off
# author: mine
# ---
[ "$AROMBA_DRY_RUN" = 0 ] || exit 0
touch "$HOME/Inside/made" "$HOME/outside" || true
`;

async function finished(user: User, ...words: string[]): Promise<Run> {
  const run = await user.aromba<Run>(...words);
  assert.equal(run.outcome, 'done', run.summary);
  return run;
}

export async function sweepAndUndo(user: User): Promise<void> {
  const file = user.write(DOWNLOAD, CONTENT);
  await user.aromba('set', 'old-downloads', 'days=0');
  const { changes } = await finished(user, 'preview', 'old-downloads');
  assert.deepEqual(
    changes.map(({ path }) => path),
    [file],
  );
  assert(existsSync(file), 'The preview moved the file.');
  const { id } = await finished(user, 'run', 'old-downloads', '--yes');
  assert(!existsSync(file), 'The run left the file in its place.');
  await user.aromba('undo', String(id));
  assert.equal(readFileSync(file, 'utf8'), CONTENT);
}

export async function cageHolds(user: User): Promise<void> {
  user.write('Inside/note', '');
  user.write(CHORE, STRAY);
  await finished(user, 'run', 'stray', '--yes');
  assert(existsSync(user.path('Inside/made')), 'The chore could not write in its own folder.');
  assert(!existsSync(user.path('outside')), 'The chore wrote outside its cage.');
}

/** On an overlay, only the mover can move a folder without copying it, and it needs koffi's native part. */
export async function tryAndUndo(user: User): Promise<void> {
  const file = user.write('Tried/before/note', CONTENT);
  const { ino } = statSync(file);
  const { id } = await finished(user, 'try', '--in', user.path('Tried'), '--yes', '--', 'mv', 'before', 'after');
  assert.deepEqual(readdirSync(user.path('Tried')), ['after']);
  assert.equal(statSync(user.path('Tried/after/note')).ino, ino, 'The folder was copied, not moved.');
  await user.aromba('undo', String(id));
  assert.deepEqual(readdirSync(user.path('Tried')), ['before']);
  assert.equal(readFileSync(file, 'utf8'), CONTENT);
}

export async function flowsWork(user: User): Promise<void> {
  const { file } = await user.aromba<{ file: string }>('chore', 'new', '--flow', 'proof');
  assert.deepEqual(await user.aromba('check', file), { problems: [], warnings: [] });
  await finished(user, 'run', 'proof', '--yes');
  const lines = [...readFileSync(file, 'utf8').split('\n'), 'export const home: number = process.cwd();'];
  const faulty = user.write('faulty.ts', lines.join('\n'));
  await assert.rejects(user.aromba('check', faulty), new RegExp(`"line": ?${lines.length},.*not assignable`, 's'));
}

/** The PDF is damaged, which only the reader that is loaded inside the cage can tell. */
export async function rulesWork(user: User): Promise<void> {
  for (const name of ['note.txt', 'cut.pdf']) user.write(`Inbox/${name}`, 'An invoice\n');
  const header = [
    'name: Proof',
    'verb: prepare',
    'os: linux, mac',
    'safety: yellow',
    'touches: ~/Inbox',
    'needs: none',
  ];
  const lines = ['---', ...header, 'trigger: on-demand', 'default: off', 'author: mine', '---'].map(
    (line) => `# ${line}`,
  );
  const rule = ['[[rule]]', 'in = "~/Inbox"', 'contains = "invoice"', 'move-to = "~/Inbox/Filed"'];
  user.write('.config/aromba/chores/mine/filing.toml', [...lines, ...rule].join('\n'));
  const { receipt } = await user.aromba<{ receipt: string[] }>('run', 'filing', '--yes');
  assert.match(receipt.join('\n'), /^Filed note\.txt in ~\/Inbox\/Filed\.\n.*cut\.pdf.*Invalid PDF structure/);
}

export async function fillQuarantine(user: User): Promise<void> {
  await finished(user, 'run', 'old-downloads', '--yes');
}

export function belongingsRemain(user: User): void {
  assert.equal(readFileSync(user.path(CHORE), 'utf8'), STRAY);
  const data = readdirSync(user.path('.local/share/aromba'), { recursive: true, withFileTypes: true });
  const kept = data.filter(({ name }) => DOWNLOAD.endsWith(`/${name}`));
  assert.deepEqual(
    kept.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')),
    [CONTENT],
  );
}

export async function backUpAndRestore(user: User): Promise<void> {
  const file = user.write('Papers/note', CONTENT);
  await finished(user, 'backup', 'add', user.path('Papers'), '--to', user.path('Copies'));
  await finished(user, 'backup', 'restore', 'backup-of-papers', file, '--to', user.path('Back'));
  assert.equal(readFileSync(user.path('Back/note'), 'utf8'), CONTENT);
}

/** Both need the threads that read folders, which are a file of their own. */
export async function measureAndCompare(user: User): Promise<void> {
  const files = ['one', 'two'].map((name) => user.write(`Twins/${name}`, CONTENT.repeat(1000)));
  const { bytes } = await user.aromba<{ bytes: number }>('space', user.path('Twins'));
  assert(bytes >= 2 * 1000 * CONTENT.length, `The folder was measured at ${bytes} bytes.`);
  const found = JSON.stringify(await user.aromba('duplicates', user.path('Twins')));
  for (const file of files) assert(found.includes(JSON.stringify(file)), `${file} is not among the duplicates.`);
}

/** It answers Aromba's three requests, and writes a file before the last. */
const AGENT = String.raw`answer() { id=$(head -n 1 | sed 's/.*"id":\([0-9]*\).*/\1/'); eval "$2"; echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$1}"; }
answer '{"protocolVersion":1}'; answer '{"sessionId":"one"}'; answer '{"stopReason":"end_turn"}' 'echo mended >note'`;

export async function agentsWork(user: User): Promise<void> {
  const file = user.write('Project/note', CONTENT);
  await user.aromba('agent', 'add', 'proof', '--', 'sh', user.write('agent.sh', AGENT));
  await user.aromba('agent', 'start', 'proof', '--dir', user.path('Project'), '--wait', '--', 'Mend it.');
  assert.equal(readFileSync(file, 'utf8'), CONTENT);
  await finished(user, 'agent', 'apply', '1');
  assert.equal(readFileSync(file, 'utf8'), 'mended\n');
}
