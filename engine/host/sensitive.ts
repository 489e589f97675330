import { join } from 'node:path';
import { canonical } from '../files/paths.ts';
import type { Host } from './host.ts';

const words = (text: string): string[] => text.trim().split(/\s*,\s*/);

const SECRETS = {
  home: words(`.ssh, .gnupg, .aws, .azure, .kube, .docker/config.json, .netrc, .pgpass, .git-credentials, .npmrc,
    .pypirc, .cargo/credentials, .cargo/credentials.toml, .gem/credentials, .vault-token, .password-store, .pki,
    .terraform.d/credentials.tfrc.json, .Xauthority, .mozilla, .thunderbird, snap/firefox/common/.mozilla,
    snap/chromium/common/chromium, .var/app/org.mozilla.firefox/.mozilla, Library/Keychains, Library/Cookies,
    Library/Application Support/Google/Chrome, Library/Application Support/Firefox,
    Library/Application Support/BraveSoftware, Library/Application Support/Microsoft Edge`),
  config: words(`gcloud, gh, op, rclone, sops, git/credentials, google-chrome, chromium, BraveSoftware,
    microsoft-edge, mozilla`),
  data: words('keyrings, kwalletd'),
};

const STARTUP = {
  home: words(`.profile, .bashrc, .bash_profile, .bash_login, .bash_logout, .bash_aliases, .bashrc.d, .zshrc, .zshenv,
    .zprofile, .zlogin, .zlogout, .cshrc, .tcshrc, .xprofile, .xinitrc, .xsession, .xsessionrc, .pam_environment,
    Library/LaunchAgents`),
  config: words('fish, autostart, systemd, environment.d, plasma-workspace/env'),
  data: words('systemd'),
};

// These join the PATH as soon as they exist, whether or not they are on it today.
const USUAL_PATH = ['bin', '.local/bin'];

function locate(list: typeof SECRETS, host: Host): string[] {
  return [
    ...list.home.map((name) => join(host.home, name)),
    ...list.config.map((name) => join(host.xdg.XDG_CONFIG_HOME, name)),
    ...list.data.map((name) => join(host.xdg.XDG_DATA_HOME, name)),
  ];
}

/** Each path both as written and with its links resolved: changing either changes what is found there. */
function bothForms(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => [path, canonical(path)]))];
}

/** Places where a change is never routine. */
export interface Sensitive {
  secrets: string[];
  startup: string[];
  programs: string[];
}

export function sensitivePaths(host: Host): Sensitive {
  return {
    secrets: bothForms(locate(SECRETS, host)),
    startup: bothForms(locate(STARTUP, host)),
    programs: bothForms([...host.path.folders, ...USUAL_PATH.map((name) => join(host.home, name))]),
  };
}
