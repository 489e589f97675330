import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Chore } from '../catalog/chore.ts';
import type { Allowance } from '../catalog/fields.ts';
import { Refusal } from '../common/errors.ts';
import { policyFor } from '../effects/cage-policy.ts';
import { linkQuarantineMounts, openQuarantineMounts, switchQuarantineMounts } from '../effects/quarantine/mounts.ts';
import type { Stage } from '../effects/stage/stage.ts';
import { rememberKeptLinks } from '../effects/warden/kept-links.ts';
import { FD, type Overlays, type Policy, withoutCage } from '../platform/cage/cage.ts';
import { findProgram } from '../platform/host/host.ts';
import { outputPipe } from '../platform/process/output-pipe.ts';
import { hideValues } from '../platform/secrets/hide.ts';
import { releasedHolds } from '../store/released-holds.ts';
import type { Result } from '../store/runs.ts';
import { getRun, previousResult, type RunInput } from '../store/runs.ts';
import type { Live } from './active.ts';
import { CagedNotices } from './caged-notices.ts';
import type { Answer } from './commands/answers.ts';
import type { RunDeps } from './deps.ts';
import { environmentFor } from './environment.ts';
import type { Executor } from './executors/executor.ts';
import { EXECUTORS } from './executors/executors.ts';
import { CHANNEL } from './flow/limits.ts';
import type { FlowAccount } from './flow/session.ts';
import { keptForCage } from './kept-for-cage.ts';
import { Capture, LogWriter } from './logs/capture.ts';
import {
  addOverlayTools,
  markStopping,
  overflow,
  type RunFolder,
  readProgress,
  readScriptOutput,
  type ScriptOutput,
  scriptName,
  usesQuarantine,
} from './run-folder.ts';
import { secretsFor } from './secrets.ts';
import { type Exit, supervise } from './supervise.ts';
import type { RunControl } from './track.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'clock' | 'cage' | 'secrets' | 'log' | 'changed' | 'attention' | 'model'>;

export interface RunSpec extends Omit<RunControl, 'live'> {
  live: Pick<Live, 'late' | 'loadPause' | 'output' | 'progress'>;
  /** 0 for a dry start that has no run, and so stores nothing. */
  run: number;
  chore: Chore;
  dry: boolean;
  /** What of the header's `allow` this start gets. */
  allowed: readonly Allowance[];
  input: RunInput;
  /** For a run whose kind is no chore file's. */
  executor?: Executor;
}

export interface Execution extends ScriptOutput {
  exit: Exit;
  output: string;
  folder: RunFolder;
  /** For a flow, its graph and what stopped it from being built. */
  flow?: FlowAccount;
}

function writeAnswers(folder: RunFolder, answers: Answer[]): void {
  answers.forEach(({ text, status, error }, at) => {
    const file = join(folder.path, `answers/${at + 1}`);
    writeFileSync(file, text);
    writeFileSync(`${file}.status`, `${status}\n`);
    writeFileSync(`${file}.error`, error && `${error}\n`);
  });
}

/** The file that AROMBA_INPUT names. */
function writeInput(
  folder: RunFolder,
  { event, data = null, later = [], paths = [], settledAt, isCutShort }: RunInput,
): void {
  const events =
    event === undefined
      ? []
      : [{ event, data }, ...later.map((each) => ({ event: each.event, data: each.data ?? null }))];
  const input = { event: event ?? null, data, paths, events, settledAt, cut: isCutShort };
  writeFileSync(join(folder.path, 'chore/input.json'), `${JSON.stringify(input)}\n`);
}

/** What puts a start on a stage. */
export interface Staging {
  stage: Stage;
  /** For a stage that is an overlay. */
  overlays: Overlays | undefined;
  /** Says so once the script has used more room than its stage may. */
  overLimit(): string | undefined;
  /** Set if the result will be thrown away. `previous` stands in for the last real run's results. */
  rehearsal?: { previous: Result | undefined };
}

type Request = Parameters<typeof policyFor>[0];

async function realPolicy(deps: Deps, run: number, request: Request, caged: boolean): Promise<Policy> {
  const expected = usesQuarantine(request.chore);
  const draft = policyFor(request);
  const quarantineMounts = await openQuarantineMounts(deps, run, draft.writable, { expected, caged });
  // Opening a quarantine mount can make a new quarantine, which the policy must then hide.
  return { ...(expected ? policyFor(request) : draft), quarantineMounts };
}

/** Only what the stage covers may be written, whatever has changed since it was set. A copy is reached as a store is. */
function stagedPolicy(request: Request, { kind, roots, layers }: Stage): Policy {
  const quarantineMounts = layers.flatMap(({ root, upper, store }) =>
    store ? { folder: root, store: kind === 'copy' ? upper : store, staging: undefined } : [],
  );
  return { ...policyFor(request), writable: kind === 'copy' ? [] : roots, quarantineMounts };
}

/** Starts a chore's script once, in its cage, and collects what it wrote. */
export async function runScript(
  deps: Deps,
  start: RunSpec,
  folder: RunFolder,
  answers: Answer[],
  staging?: Staging,
): Promise<Execution> {
  const { host, cage, db } = deps;
  const { chore, dry, allowed } = start;
  const rehearsal = staging?.rehearsal;
  const caged = dry || !allowed.includes('all');
  const health = caged ? await cage.check() : undefined;
  if (health?.ok === false)
    throw new Refusal(
      `It did not run, since chores cannot be run safely on this machine: ${health.detail}. ${health.fix}`,
    );

  const isReal = !dry && !rehearsal;
  const secrets = await secretsFor(deps, chore, isReal);
  const hide = (text: string): string => hideValues(text, secrets.hidden);
  const kept = await keptForCage(deps, start);
  const request = { chore, host, dry, allowed, kept: kept.paths, runFolder: folder.path };
  const { openSession, listVariables, confine } = start.executor ?? EXECUTORS[chore.kind];
  const usual = staging ? stagedPolicy(request, staging.stage) : await realPolicy(deps, start.run, request, caged);
  const policy = confine?.(usual) ?? usual;
  const { quarantineMounts } = policy;
  const descriptors = [0, 1, 2, FD.control, ...(openSession ? [CHANNEL] : [])];
  const enclosure =
    staging?.overlays?.enclose(policy, staging.stage, descriptors) ??
    (caged ? cage.enclose(policy) : withoutCage(policy));
  const { inside } = enclosure;
  const copy = staging?.stage.kind === 'copy' ? enclosure.quarantinePaths[0] : undefined;
  linkQuarantineMounts(folder.path, copy ? [] : quarantineMounts, enclosure.quarantinePaths, chore.touches.spellings);
  writeAnswers(folder, answers);
  writeInput(folder, start.input);
  if (staging?.overlays) addOverlayTools(folder);

  const bash = existsSync('/bin/bash') ? '/bin/bash' : (findProgram('bash', host) ?? 'bash');
  const env = environmentFor({
    chore,
    host,
    dry,
    caged,
    inside,
    input: start.input,
    previous: rehearsal?.previous ?? previousResult(db, chore.id),
  });
  if (chore.traits.keepsCopies)
    Object.assign(env, {
      AROMBA_RELEASED: releasedHolds(db, chore.id).join('\n'),
      AROMBA_NOW: String(deps.clock.now()),
    });
  if (copy) env.P_dir = copy;
  // A rehearsal recognises a blocked write by its English error message.
  if (rehearsal) env.LC_MESSAGES = 'C';
  const session = openSession?.(deps, start, {
    bash,
    isRehearsal: rehearsal !== undefined,
    copy,
    home: enclosure.home,
    hide,
  });
  Object.assign(env, secrets.variables, listVariables?.(deps), session?.variables);
  const { live } = start;
  const row = isReal ? getRun(db, start.run) : undefined;
  const output = new Capture(secrets.hidden, inside, row && new LogWriter(deps, row));
  // A notification names its own sender, and a secluded program is not trusted with that.
  const notices = new CagedNotices(deps, folder, isReal && !policy.seclusion ? hide : undefined);
  live.output = output;
  const nice = live.late ? findProgram('nice', host) : undefined;
  const writesInPlace = caged && !staging?.overlays && policy.writable.length > 0;
  const mendLinks = rememberKeptLinks(writesInPlace ? request.kept : [], host.home);
  const supervised = supervise({
    enclosure,
    env,
    output,
    cwd: host.home,
    timeout: chore.header.timeout,
    // A session asks its process to end in its own way, and a preview has nothing to tidy.
    stop: isReal && !session ? chore.header.stop : undefined,
    onStopping() {
      markStopping(folder);
      start.progress({ step: 'Stopping', done: 0, total: 0 });
    },
    onTick() {
      notices.take();
      const told = chore.traits.keepsCopies && live.progress?.step !== 'Stopping' ? readProgress(folder) : undefined;
      if (told && !isDeepStrictEqual(told, live.progress)) start.progress(told);
    },
    signal: session?.kill ?? start.signal,
    command: [
      bash,
      `${inside}/launcher.sh`,
      `${inside}/${scriptName(chore)}`,
      ...quarantineMounts.flatMap((mount) => mount.staging ?? []),
    ],
    pipe: await outputPipe(join(folder.path, 'output'), host.os),
    prefix: nice ? [nice, '-n', '10'] : [],
    isPaused: () => live.loadPause?.since !== undefined,
    onOutput: () => start.progress(live.progress),
    onReady: () => switchQuarantineMounts(quarantineMounts),
    overLimit: (elapsed) => overflow(folder) ?? staging?.overLimit() ?? session?.overLimit(elapsed),
    onChannel: session && ((socket) => session.attach(socket)),
  });
  let logLine: string | undefined;
  const exit = await supervised.finally(() => {
    logLine = output.close();
    session?.close();
  });
  notices.take();

  const why = exit.kind === 'exited' ? (overflow(folder) ?? staging?.overLimit()) : undefined;
  const remarks = [...kept.lines, ...mendLinks(), ...notices.problems, ...(logLine ? [logLine] : [])];
  const scriptOutput = readScriptOutput(folder, hide);
  const execution: Execution = {
    ...scriptOutput,
    receipt: [...answers.flatMap(({ line }) => line ?? []), ...scriptOutput.receipt, ...remarks],
    exit: why ? { kind: 'stopped', why } : exit,
    output: output.text(),
    folder,
  };
  return session ? session.conclude(execution) : execution;
}
