// What the user reads of changes that wait on a stage.

import type { Review, Seen } from '../../common/contract/rehearsal-views.ts';
import { NOT_SHOWN } from '../../common/contract/rehearsal-views.ts';
import { generatedFolderOf } from '../../common/generated-folders.ts';
import { count, joinWords, size, tilde } from '../../common/words.ts';
import { within } from '../../platform/files/paths.ts';
import { sensitivePaths } from '../../platform/host/sensitive.ts';
import { HIDDEN } from '../../platform/secrets/hide.ts';
import type { RunDeps } from '../../runs/deps.ts';
import { listSeen } from '../../runs/stage/seen.ts';
import { gitPlacesAround } from './git-places.ts';

type Deps = Pick<RunDeps, 'host' | 'db' | 'active'>;

const MOST_NAMED = 300;
const MOST_LINES = 10_000;
const MOST_CAUTIONS = 10;

const VERBS = { delete: 'Delete', quarantine: 'Delete', move: 'Move', create: 'Create', modify: 'Change' };

const HOOK = 'a git hook, which git runs by itself';
const GIT_CONFIGURATION = "git's configuration, which can make git run commands";
/** What is added to a name that is taken. It may be free by the time that the change is applied. */
const LABEL = / \(from [^/]*\)/g;
/** Programs run what is in these, with no word of it in the files that are shown. */
const HOLDS_CODE = /(node_modules|venv|__pycache__)$/;

/** What git, an editor or a coding agent runs by itself, outside any cage. A Mac's drive takes no note of letter case. */
const RUN_BY_OTHERS: [pattern: RegExp, what: string][] = [
  [/\/(\.git\/(.+\/)?hooks|\.githooks|\.husky)(\/|$)|\/(\.pre-commit-config\.yaml|\.?lefthook\.yml)$/i, HOOK],
  [
    /\/(\.git\/(.+\/)?(config(\.worktree)?|commondir|info\/attributes)|\.git|\.gitconfig|\.gitattributes|\.gitmodules)$/i,
    GIT_CONFIGURATION,
  ],
  [
    /\/(\.(claude|codex|gemini|opencode|cursor|config\/opencode)(\/|$)|\.mcp\.json$|opencode\.jsonc?$|\.vscode\/(tasks|settings)\.json$|\.envrc$)/i,
    'a setting of an agent, an editor or a shell, which can make that run commands',
  ],
];

function allSeen(deps: Deps, id: number): Seen[] {
  return listSeen(deps, { id, after: 0, limit: -1 });
}

function cautionsOf({ host }: Deps, changes: Seen[]): string[] {
  const sensitive = sensitivePaths(host);
  const git = gitPlacesAround(
    host,
    changes.flatMap(({ path, target }) => (generatedFolderOf(path) ? [] : [path, target ?? path])),
  );
  const runByOthers = (names: string[]): string | undefined => {
    const isAmong = (places: string[]): boolean => names.some((name) => places.some((each) => within(name, each)));
    const usual = RUN_BY_OTHERS.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];
    return usual ?? (isAmong(git.hooks) ? HOOK : isAmong(git.configuration) ? GIT_CONFIGURATION : undefined);
  };
  // A hook or a setting that goes may have been a guard.
  const gone = changes.flatMap(({ op, path }) => {
    const what = op === 'create' || op === 'modify' ? undefined : runByOthers([path]);
    return what ? { what, place: tilde(path, host.home) } : [];
  });
  const found = changes.flatMap(({ op, path, target, kind }) => {
    if (op === 'delete' || op === 'quarantine') return [];
    const place = (target ?? path).replace(LABEL, '');
    // What comes with a link, or with a folder that is moved, has no changes of its own.
    const bringsMore = kind === 'link' || (kind === 'folder' && op === 'move');
    const reaches = (places: string[]): boolean =>
      places.some((each) => within(place, each) || (bringsMore && within(each, place)));
    const names = bringsMore ? [place, `${place}/tasks.json`] : [place];
    const whats = [
      runByOthers(names),
      reaches(sensitive.startup) && 'something that starts when you log in',
      reaches(sensitive.programs) && 'where your programs are found',
      reaches(sensitive.secrets) && 'a place for keys and logins',
    ];
    return whats.flatMap((what) => (what ? { what, place: tilde(place, host.home) } : []));
  });
  return [...Map.groupBy([...found, ...gone], ({ what }) => what)].map(([what, same]) => {
    const names = same.slice(0, MOST_CAUTIONS).map(({ place }) => place);
    const more = same.length > names.length ? [`${same.length - names.length} more`] : [];
    return `It changes ${what}: ${joinWords([...names, ...more])}.`;
  });
}

function inWords({ op, path, target, kind, bytes, files, note }: Seen, home: string): string {
  const amount = kind === 'folder' && files > 0 ? `${count(files, 'file')}, ${size(bytes)}` : undefined;
  const remark = [amount, note !== 'overwritten' && note !== 'added to' && note].filter(Boolean).join('; ');
  const name = `${tilde(path, home)}${kind === 'folder' ? '/' : ''}${target ? ` to ${tilde(target, home)}` : ''}`;
  return `${VERBS[op]} ${name}${remark && ` (${remark})`}`;
}

/** Its content is new, and is no text that could be compared. */
const isUnread = ({ op, kind, bytes, diff, note }: Seen): boolean =>
  kind === 'file' && diff === null && (op === 'create' ? bytes > 0 : note === 'overwritten' || note === 'added to');

/** `preview` is the run whose rehearsal has the changes. */
export function reviewOf(deps: Deps, preview: number): Review {
  const { home } = deps.host;
  const all = allSeen(deps, preview);
  // What is deleted or moved is always named.
  const byFolder = Map.groupBy(all, ({ op, path }) =>
    op === 'create' || op === 'modify' ? generatedFolderOf(path) : undefined,
  );
  const own = byFolder.get(undefined) ?? [];
  const generated = [...byFolder].flatMap(([folder, same]) => (folder ? { folder, same } : []));
  const named = own.slice(0, MOST_NAMED);
  const lines = named.flatMap((change) => {
    const shown = isUnread(change) ? [`${NOT_SHOWN}it is too large, or is no text`] : change.diff;
    return shown ? [`@${tilde(change.path, home)}`, ...shown] : [];
  });
  const difference =
    lines.length > MOST_LINES
      ? [...lines.slice(0, MOST_LINES), NOT_SHOWN + count(lines.length - MOST_LINES, 'more line')]
      : lines;
  const unnamed = own.length - named.length + generated.slice(MOST_NAMED).flatMap(({ same }) => same).length;
  const more = unnamed > 0 ? [`And ${count(unnamed, 'more change')}.`] : [];
  return {
    changes: [
      ...named.map((change) => inWords(change, home)),
      ...more,
      ...generated
        .slice(0, MOST_NAMED)
        .map(
          ({ folder, same }) =>
            `Write ${count(same.length, 'item')} in ${tilde(folder, home)}/, whose content is not shown`,
        ),
    ],
    cautions: cautionsOf(deps, all),
    difference,
    isWhole:
      more.length === 0 &&
      generated.every(({ folder }) => !HOLDS_CODE.test(folder)) &&
      !difference.some((line) => line.startsWith(NOT_SHOWN) || (line.startsWith('+') && line.includes(HIDDEN))),
  };
}
