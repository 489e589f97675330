// The agents that can be started: those that the user has added, and those that are installed.

import { resolve } from 'node:path';
import type { AgentSetup, AgentView } from '../../common/contract/agent-views.ts';
import { Refusal } from '../../common/errors.ts';
import { withoutLookAlikes } from '../../common/secret-forms.ts';
import { whyNoSecretName } from '../../common/secret-names.ts';
import { capitalise, joinWords, shorten, tilde } from '../../common/words.ts';
import { canonical, lstatIfAllowed, within } from '../../platform/files/paths.ts';
import type { Host } from '../../platform/host/host.ts';
import { expandHome, findProgram } from '../../platform/host/host.ts';
import type { Db } from '../../store/db.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { getMeta, setMeta } from '../../store/meta.ts';
import type { KnownAgent } from './known-agents.ts';
import { KNOWN_AGENTS } from './known-agents.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'changed'>;

const addedAgents = (db: Db): AgentSetup[] => getMeta(db, 'agents') ?? [];

export function programOf(host: Host, [name = '']: string[]): string | undefined {
  if (!name.startsWith('/')) return findProgram(name, host);
  return lstatIfAllowed(canonical(name))?.isFile() ? name : undefined;
}

function foundAgent(host: Host, { name, programs, words, adapter }: KnownAgent): AgentView | undefined {
  const program = programs.find((each) => findProgram(each, host));
  if (!program && !(adapter && findProgram(name, host))) return undefined;
  const problem = program ? null : `${name} needs its adapter. Install that with: npm install -g ${adapter}`;
  return {
    name,
    command: [program ?? programs[0] ?? name, ...words],
    secrets: [],
    logins: [],
    reads: [],
    origin: 'found',
    problem,
  };
}

export function listAgents({ host, db }: Pick<Deps, 'host' | 'db'>): AgentView[] {
  const added = addedAgents(db).map(
    (setup): AgentView => ({
      ...setup,
      origin: 'added',
      problem: programOf(host, setup.command)
        ? null
        : `${setup.name} cannot be started, since this machine has no ${setup.command[0]}.`,
    }),
  );
  const others = KNOWN_AGENTS.filter(({ name }) => !added.some((each) => each.name === name));
  return [...added, ...others.flatMap((known) => foundAgent(host, known) ?? [])];
}

/** It refuses one that cannot be started. */
export function agentNamed(deps: Deps, name: string): AgentSetup {
  const agents = listAgents(deps);
  const found = agents.find((each) => each.name === name);
  if (!found) {
    const others =
      agents.length > 0 ? `There are ${joinWords(agents.map((each) => each.name))}.` : 'None is installed.';
    throw new Refusal(
      `There is no agent "${shorten(name, 60)}". ${others} To add one: aromba agent add NAME -- COMMAND`,
    );
  }
  const { origin: _, problem, ...setup } = found;
  if (problem) throw new Refusal(problem);
  return setup;
}

function readPaths({ host }: Deps, paths: string[], what: 'logins' | 'reads'): string[] {
  return paths.map((given) => {
    const path = resolve('/', expandHome(given, host));
    const stats = lstatIfAllowed(canonical(path));
    if (what === 'logins' && !(stats?.isFile() && within(path, host.home)))
      throw new Refusal(`A login is a file in your home folder, and ${tilde(path, host.home)} is not.`);
    if (!stats) throw new Refusal(`${tilde(path, host.home)} does not exist.`);
    if (Object.values(host.folders).some((own) => within(canonical(path), own)))
      throw new Refusal("Aromba's own folders are closed to agents.");
    return path;
  });
}

/** It takes the place of one with that name. With no command, it is the installed agent of that name. */
export function addAgent(deps: Deps, given: AgentSetup): AgentView[] {
  const { name, secrets } = given;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,29}$/u.test(name))
    throw new Refusal(`An agent's name is up to 30 letters, digits, ".", "-" and "_", not "${shorten(name, 60)}".`);
  const command = given.command.length > 0 ? given.command : agentNamed(deps, name).command;
  if (withoutLookAlikes(command.join(' ')) !== command.join(' '))
    throw new Refusal('That command seems to hold a key, which would be shown. Store it as a secret, and name that.');
  const why = secrets.map(whyNoSecretName).find(Boolean);
  if (why) throw new Refusal(`${capitalise(why)}.`);
  const setup = {
    name,
    command,
    secrets,
    logins: readPaths(deps, given.logins, 'logins'),
    reads: readPaths(deps, given.reads, 'reads'),
  };
  setMeta(deps.db, 'agents', [...addedAgents(deps.db).filter((each) => each.name !== name), setup]);
  deps.changed();
  return listAgents(deps);
}

/** Its tasks go on. */
export function removeAgent(deps: Deps, name: string): void {
  const agents = addedAgents(deps.db);
  if (!agents.some((each) => each.name === name)) throw new Refusal(`You have added no agent "${shorten(name, 60)}".`);
  setMeta(
    deps.db,
    'agents',
    agents.filter((each) => each.name !== name),
  );
  deps.changed();
}
