import { chmodSync } from 'node:fs';
import { makeHome } from '../support/world.ts';

/** A home whose crontab, launchctl and systemctl only write files in it. */
export function homeWithSchedulers() {
  const home = makeHome();
  const scripts = {
    crontab: `if [ "$1" = - ]; then cat > ~/table; elif [ -f ~/table ]; then cat ~/table; else echo 'no crontab for tester' >&2; exit 1; fi`,
    launchctl: `if [ "$1" = print-disabled ]; then echo '"org.example.off" => disabled'; else echo "$*" >> ~/calls; fi`,
    systemctl: 'echo "$*" >> ~/calls',
  };
  for (const [name, script] of Object.entries(scripts)) {
    chmodSync(home.write(`stand-ins/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
  }
  home.env.PATH = `${home.path('stand-ins')}:${home.env.PATH}`;
  // The login shell has the last word on the PATH.
  home.write('.profile', `PATH='${home.env.PATH}'\n`);
  return home;
}
