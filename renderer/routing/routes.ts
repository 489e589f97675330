// The window's routes, which follow the `#` in the page's address.

/** In the sidebar's order. A screen shows every route that starts with one of its paths, and opens at the first. */
const SCREEN_PATHS = {
  Today: ['/', '/today', '/approvals', '/agents'],
  Chores: ['/chores'],
  Space: ['/space'],
  Backups: ['/backups'],
  Watchers: ['/watchers', '/alerts', '/decisions', '/concerns'],
  Receipts: ['/receipts', '/runs', '/quarantine'],
  Assistant: ['/assistant'],
  Settings: ['/settings'],
} as const;

export type Screen = keyof typeof SCREEN_PATHS;

export const SCREENS = Object.keys(SCREEN_PATHS) as Screen[];

export function screenOf(route: string): Screen | undefined {
  const start = `/${route.split('/')[1] ?? ''}`;
  return SCREENS.find((screen) => SCREEN_PATHS[screen].some((path) => path === start));
}

function joinParts(...parts: (string | number | undefined)[]): string {
  return parts.map((part) => (part === undefined ? '' : `/${encodeURIComponent(part)}`)).join('');
}

export const routes = {
  screen: (screen: Screen): string => SCREEN_PATHS[screen][0],
  /** Two files can claim one id. Without `file`, it is the one that the engine goes by. */
  chore: (id: string, file?: string): string => joinParts('chores', id, file),
  /** `metric` is the key of the metric to show first. */
  watcher: (chore: string, metric?: string): string => joinParts('watchers', chore, metric),
  agentTask: (id: number): string => joinParts('agents', id),
  alerts: '/alerts',
  decisions: '/decisions',
  concerns: '/concerns',
  quarantine: '/quarantine',
  /** Without an `id`, the next message begins a conversation. */
  conversation: (id?: number): string => joinParts('assistant', id),
  assistantSettings: '/settings/assistant',
};

/** A part that is not validly encoded is taken as it stands, so the screen can say that there is no such thing. */
export function decodePart(part: string | undefined): string | undefined {
  try {
    return part === undefined ? undefined : decodeURIComponent(part);
  } catch (error) {
    if (error instanceof URIError) return part;
    throw error;
  }
}

/** The id of an approval, a run or a conversation. Undefined if the part cannot be one. */
export function readId(part: string | undefined): number | undefined {
  return /^[1-9]\d{0,14}$/.test(part ?? '') ? Number(part) : undefined;
}
