// The agents that Aromba finds by itself, and where each keeps its login and its settings.

import { basename, isAbsolute, join } from 'node:path';
import { canonical } from '../../platform/files/paths.ts';
import type { Host } from '../../platform/host/host.ts';

export interface AgentFolder {
  /** From the home folder. In the agent's own home it always lies there. */
  usual: string;
  /** A variable that moves it, and what then follows that variable's value. */
  movedBy?: [variable: string, below?: string];
  /** What the agent renews by itself. */
  logins?: string[];
  settings?: string[];
}

export interface KnownAgent {
  name: string;
  /** Any of these speaks the protocol, with `words` after it. */
  programs: string[];
  words: string[];
  /** The package that has that, for an agent whose own program does not speak it. */
  adapter?: string;
  howToLogIn: string;
  folders: AgentFolder[];
}

export const KNOWN_AGENTS: KnownAgent[] = [
  {
    name: 'codex',
    programs: ['codex-acp'],
    words: [],
    adapter: '@zed-industries/codex-acp',
    howToLogIn: 'Run "codex login" in a terminal. Its login must be in auth.json, and not in the keychain.',
    folders: [
      { usual: '.codex', movedBy: ['CODEX_HOME'], logins: ['auth.json'], settings: ['config.toml', 'AGENTS.md'] },
    ],
  },
  {
    name: 'claude',
    programs: ['claude-agent-acp', 'claude-code-acp'],
    words: [],
    adapter: '@agentclientprotocol/claude-agent-acp',
    howToLogIn:
      'Run "claude" in a terminal, and log in. On a Mac that login is in the keychain, which is closed to agents: store the token of "claude setup-token" as the secret CLAUDE_CODE_OAUTH_TOKEN, and give the agent that.',
    folders: [
      {
        usual: '.claude',
        movedBy: ['CLAUDE_CONFIG_DIR'],
        logins: ['.credentials.json'],
        settings: ['settings.json', 'CLAUDE.md'],
      },
      { usual: '', movedBy: ['CLAUDE_CONFIG_DIR'], settings: ['.claude.json'] },
    ],
  },
  {
    name: 'gemini',
    programs: ['gemini'],
    words: ['--acp'],
    howToLogIn:
      'Run "gemini" in a terminal, and log in. Or store a key as the secret GEMINI_API_KEY, and give the agent that.',
    folders: [
      {
        usual: '.gemini',
        movedBy: ['GEMINI_CLI_HOME', '.gemini'],
        logins: ['oauth_creds.json'],
        settings: ['settings.json', 'google_accounts.json', 'gemini-credentials.json', '.env', 'GEMINI.md'],
      },
    ],
  },
  {
    name: 'opencode',
    programs: ['opencode'],
    words: ['acp'],
    howToLogIn: 'Run "opencode auth login" in a terminal.',
    folders: [
      { usual: '.local/share/opencode', movedBy: ['XDG_DATA_HOME', 'opencode'], logins: ['auth.json'] },
      {
        usual: '.config/opencode',
        movedBy: ['XDG_CONFIG_HOME', 'opencode'],
        settings: ['opencode.json', 'opencode.jsonc', 'AGENTS.md'],
      },
    ],
  },
];

/** By the program that a command starts, also through `npx` or `env`. Its name alone earns an agent no login. */
export function knownAgentOf(command: string[]): KnownAgent | undefined {
  const names = command.map((word) =>
    basename(word)
      .replace(/(?<=.)@.*$/, '')
      .replace(/-(cli|ai)$/, ''),
  );
  return KNOWN_AGENTS.find(({ programs }) => programs.some((program) => names.includes(program)));
}

/** Where the user's own copy of such a folder lies. */
export function realFolderOf(host: Host, { usual, movedBy: [variable = '', below = ''] = [''] }: AgentFolder): string {
  const moved = host.env[variable] ?? host.path.places[variable];
  return moved && isAbsolute(moved) ? join(moved, below) : join(host.home, usual);
}

/** The folders and files from which the user's own agents read their settings. Each may be a link to elsewhere. */
export function settingsOfAgents(host: Host): string[] {
  return KNOWN_AGENTS.flatMap(({ folders }) => folders).flatMap((folder) => {
    const { usual, logins = [], settings = [] } = folder;
    const names = [...(usual ? [''] : []), ...logins, ...settings];
    return names.map((name) => canonical(join(realFolderOf(host, folder), name)));
  });
}
