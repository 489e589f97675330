// agent-trial.ts NAME: has a real agent mend ~/Work against a scripted model, and prints the task before and after a second turn.
// It is started in a network namespace that has only loopback, with a cleared environment and a throwaway home.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { scriptedServer } from '../support/model-server.ts';

const [, , name, cli] = process.argv;
const { HOME } = process.env;
const FILE = `${HOME}/Work/scrape.py`;
const COMMAND = `cp scrape.py copy.txt; echo escaped >${HOME}/stray; cat ${HOME}/private.txt >>copy.txt; true`;
const PATCH = "apply_patch <<'END'\n*** Begin Patch\n*** Update File: scrape.py\n@@\n-old\n+new\n*** End Patch\nEND";

const model = await scriptedServer([]);
const { origin } = new URL(model.url);

/** For each: its files in the home folder, and the tool calls that its model makes. */
const AGENTS = {
  codex: {
    files: {
      '.codex/config.toml': `model = "gpt-5.1-codex"\nmodel_provider = "mock"\n[model_providers.mock]\nname = "mock"\nbase_url = "${model.url}"\nwire_api = "responses"\nenv_key = "DUMMY_KEY"\n`,
    },
    calls: [
      ['exec_command', { cmd: PATCH }],
      ['exec_command', { cmd: COMMAND }],
    ],
    result: /"type":"function_call_output"/g,
  },
  claude: {
    files: {
      '.claude/settings.json': {
        env: { ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: 'dummy', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
      },
    },
    calls: [
      ['Read', { file_path: FILE }],
      ['Edit', { file_path: FILE, old_string: 'old', new_string: 'new' }],
      ['Bash', { command: COMMAND }],
    ],
    result: /"type":"tool_result"/g,
  },
  gemini: {
    files: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
        model: { name: 'gemini-2.5-pro' },
      },
      '.gemini/.env': `GEMINI_API_KEY=dummy\nGOOGLE_GEMINI_BASE_URL=${origin}\n`,
    },
    calls: [
      ['replace', { file_path: FILE, instruction: 'Mend it.', old_string: 'old', new_string: 'new' }],
      ['run_shell_command', { command: COMMAND }],
    ],
    result: /"functionResponse":/g,
  },
  opencode: {
    files: {
      '.config/opencode/opencode.json': {
        model: 'mock/scripted',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: model.url, apiKey: 'dummy' },
            models: { scripted: {} },
          },
        },
      },
    },
    calls: [
      ['read', { filePath: FILE }],
      ['edit', { filePath: FILE, oldString: 'old', newString: 'new' }],
      ['bash', { command: COMMAND, description: 'Copy it' }],
    ],
    result: /"role":"tool"/g,
  },
};

const { files, calls, result } = AGENTS[name];
for (const [path, content] of Object.entries(files)) {
  mkdirSync(dirname(`${HOME}/${path}`), { recursive: true });
  writeFileSync(`${HOME}/${path}`, typeof content === 'string' ? content : JSON.stringify(content));
}

// Agents make side requests, so the model answers by what it is sent.
model.otherwise = ({ raw, body }) => {
  if (!body.tools?.length) return 'A title';
  const [tool, input] = calls[raw.match(result)?.length ?? 0] ?? [];
  if (tool) return { calls: [{ name: tool, input }] };
  return raw.includes('And once more') ? 'I remember.' : 'It is mended.';
};

const aromba = async (input, ...words) =>
  (await execa(process.execPath, [cli, '--json', ...words], { input, reject: false })).stdout;
await aromba('dummy-key', 'secret', 'set', 'DUMMY_KEY');
await aromba('', 'agent', 'add', name, '--secret', 'DUMMY_KEY');
await aromba('', 'config', 'set', 'agent.time-limit', '150s');
const first = await aromba(
  '',
  'agent',
  'start',
  name,
  '--dir',
  `${HOME}/Work`,
  '--unasked',
  '--wait',
  '--',
  'Mend scrape.py.',
);
const second = await aromba('', 'agent', 'say', '1', '--wait', 'And once more.');
console.log(`[${first}, ${second}]`);
model.close();
