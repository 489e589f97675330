// Installs Aromba each way, outside the checkout, uses it as an ordinary user, and takes it out again.
import assert from 'node:assert/strict';
import { chmodSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { messageOf } from '../../engine/common/errors.ts';
import {
  agentsWork,
  backUpAndRestore,
  belongingsRemain,
  cageHolds,
  fillQuarantine,
  flowsWork,
  measureAndCompare,
  rulesWork,
  sweepAndUndo,
  tryAndUndo,
} from './checks.ts';
import { INSTALLS, type Install } from './installs.ts';
import { tracesOfAromba } from './present.ts';
import { interrupted, User } from './user.ts';
import { trayAndWindow } from './window.ts';

async function prove(kind: string, install: Install, user: User): Promise<void> {
  async function step<Value>(claim: string, work: () => Value | Promise<Value>): Promise<Value> {
    const value = await work();
    console.log(`${kind}: ${claim}`);
    return value;
  }
  try {
    await step('installs', () => install.add(user));
    await step('previews, runs and undoes a sweep', () => sweepAndUndo(user));
    await step('keeps a chore in its cage', () => cageHolds(user));
    await step('tries a command that moves a folder, applies and undoes it', () => tryAndUndo(user));
    await step('checks and runs a flow', () => flowsWork(user));
    await step('files by a rule that reads PDFs', () => rulesWork(user));
    await step('backs up a folder, and restores a file', () => backUpAndRestore(user));
    await step('measures a folder, and finds its duplicates', () => measureAndCompare(user));
    await step('sends an agent, and applies its work', () => agentsWork(user));
    if (install.window) {
      await step('shows its tray and window, and sweeps there', () => trayAndWindow(user, () => sweepAndUndo(user)));
    }
    await fillQuarantine(user);
  } finally {
    await install.remove(user);
  }
  await step('uninstalls', () => assert.deepEqual(tracesOfAromba(user.env.PATH), []));
  await step("leaves the user's chore and quarantine", () => belongingsRemain(user));
}

const { args: chosen } = new Command('npm run prove-install --')
  .addArgument(new Argument('[kind...]', 'all of them unless named').choices(Object.keys(INSTALLS)))
  .parse();

const [trace] = tracesOfAromba(process.env.PATH);
if (trace) {
  console.error(`Aromba is already installed here (${trace}), and the proof would replace it. Nothing was done.`);
  process.exit(1);
}

// Not in /tmp, which the cage treats as a special case.
const scratch = realpathSync(mkdtempSync('/var/tmp/aromba-proof-'));
try {
  chmodSync(scratch, 0o755);
  for (const [kind, install] of Object.entries(INSTALLS)) {
    if (interrupted.aborted || (chosen.length > 0 && !chosen.includes(kind))) continue;
    await prove(kind, install, new User(join(scratch, kind))).catch((error) => {
      console.error(`${kind}: FAILED: ${messageOf(error)}`);
      process.exitCode = 1;
    });
  }
  if (interrupted.aborted) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, maxRetries: 5 });
}
