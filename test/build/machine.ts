import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { repository, scratchFolder, writeFiles } from './scratch.ts';

const REAL_TOOLS = 'awk bash cat chmod cksum cp dirname env find grep ln mkdir mv readlink rm sed sleep sort';
const toolPaths = execaSync('bash', ['-c', `type -P ${REAL_TOOLS}; type -P flock || type -P perl`], {
  lines: true,
}).stdout;

const STAND_INS = {
  uname: '[ "$1" = -sm ] && echo Linux x86_64 || echo Linux',
  id: 'echo 1000',
  node: 'exec "$REAL_NODE" "$@"',
  npm: 'echo "npm $1" >>"$CALLS"; echo added; cat >/dev/null; sleep 0.2; mkdir -p node_modules',
  'apt-get': 'echo "apt-get $*" >>"$CALLS"',
  'dpkg-query': 'echo libssl3 installed',
  bwrap: '',
  'notify-send': '',
};

const CHECKOUT = {
  'package.json': '{ "type": "module" }',
  'package-lock.json': '{}',
  'tsconfig.json': '{}',
  'electron/main.ts': '',
  'renderer/index.html': '',
  'engine/cli.cjs': `
    const { readFileSync } = require('node:fs');
    const seen = { args: process.argv.slice(2), cwd: process.cwd(), path: process.env.PATH };
    console.log(JSON.stringify({ ...seen, input: readFileSync(0, 'utf8') }));
    process.exitCode = Number(process.env.EXIT_WITH ?? 0);`,
  'build/bundle.ts': `
    import { appendFileSync, cpSync } from 'node:fs';
    appendFileSync(process.env.CALLS, 'bundle\\n');
    cpSync(import.meta.dirname + '/../engine', import.meta.dirname + '/../dist', { recursive: true });`,
};

/** The real set-up scripts in a tiny checkout, on a PATH where every installer is a stand-in that logs its call. */
export function machine(standIns: Record<string, string | null> = {}) {
  const home = scratchFolder();
  const checkout = join(home, 'check out');
  const bin = join(home, 'bin');
  const log = join(home, 'calls');
  for (const name of ['bin', 'build']) cpSync(join(repository, name), join(checkout, name), { recursive: true });
  writeFiles(checkout, CHECKOUT);
  mkdirSync(bin);
  for (const path of toolPaths) symlinkSync(path, join(bin, path.slice(path.lastIndexOf('/'))));

  /** Null takes a program away. */
  function programs(scripts: Record<string, string | null>): void {
    for (const [name, text] of Object.entries(scripts)) {
      if (text === null) rmSync(join(bin, name));
      else writeFiles(bin, { [name]: `#!/bin/bash\n${text}\n` }, 0o755);
    }
  }
  programs(STAND_INS);
  programs(standIns);

  const script = (file: string, args: string[] = [], env: Record<string, string> = {}, input = '') =>
    execa(join(bin, 'bash'), [file, ...args], {
      cwd: checkout,
      env: { PATH: bin, HOME: home, CALLS: log, REAL_NODE: process.execPath, ...env },
      extendEnv: false,
      input,
      reject: false,
    });

  return {
    home,
    checkout,
    bin,
    programs,
    calls: () => (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []),
    script,
    start: (args: string[] = [], env: Record<string, string> = {}, input = '') =>
      script('build/start.sh', args, env, input),
  };
}
