import type { AgentSetup } from '../common/contract/agent-views.ts';
import type { AreaSettings, ContextWindow } from '../common/contract/assistant-views.ts';
import type { McpServer, SkillGrant } from '../common/contract/tool-views.ts';
import type { Db } from './db.ts';
import type { SelfTestResult } from './self-test-result.ts';

/** Single values: the user's settings, and the engine's own marks. */
interface Meta {
  careful: boolean;
  /** The user has been through the first run's page. */
  welcomed: boolean;
  /** In minutes after local midnight. */
  nightTime: number;
  /** In percent. */
  lowBattery: number;
  /** In days; 0 is for ever. */
  retention: number;
  quarantineDays: number;
  /** In megabytes: of one run's output, and of all. */
  logSize: number;
  logTotal: number;
  /** The address that a running engine fetches every few minutes. */
  ping: string | null;
  /** The date and the steady time at the last look for old receipts. */
  pruned: { wall: number; steady: number };
  pausedUntil: number | 'resumed';
  calendar: string | null;
  /** In minutes after local midnight. */
  quietHours: { from: number; to: number } | null;
  /** The `assistant.` settings, by the rest of their keys. */
  assistant: Record<string, string>;
  /** The `assistant.` settings that set up a tool, by the rest of their keys. */
  assistantTools: Record<string, string>;
  agents: AgentSetup[];
  /** The `agent.` settings, by the rest of their keys. */
  agentSettings: Record<string, string>;
  /** How often an agent's task has been handed back. */
  handBacks: number;
  mcpServers: McpServer[];
  /** By a skill's folder. `digest` is of its files, as they were when the user granted this. */
  skillGrants: Record<string, SkillGrant & { digest: string }>;
  /** By server and model, the context window that was last found. */
  modelWindows: Record<string, ContextWindow>;
  /** By area, what the user has set for it. */
  areas: Record<string, AreaSettings>;
  /** When memory was last due to be consolidated, and the newest version that a consolidation has seen. */
  consolidated: { at: number; version: number } | null;
  /** By chore, the ids of the holds on backup copies that the user has released. */
  releasedHolds: Record<string, string[]>;
  eventsSortedAt: number;
  /** How many events there was no room for since the last digest. */
  eventsNotKept: number;
  /** When something was last brought back from quarantine. */
  restoredAt: number;
  boot: string;
  /** The mount points that have held a rule's destination. */
  ruleDrives: string[];
  /** For each `drive:` trigger, the mount point that its path last lay under, and when the top folder there was made. */
  drives: Record<string, { point: string; madeAt: number }>;
  firstWeekEnds: number;
  steady: { steady: number; wall: number; uptime: number };
  selfTest: SelfTestResult;
  /** On a Mac: for each guarded folder, the last build that could read it, and the folders that an update has closed. */
  folderAccess: { openedBy: Record<string, number>; lapsed: string[] };
}

export function getMeta<Key extends keyof Meta>(db: Db, key: Key): Meta[Key] | undefined {
  const row = db.get<{ value: string }>('SELECT value FROM meta WHERE key = ?', key);
  return row && JSON.parse(row.value);
}

export function setMeta<Key extends keyof Meta>(db: Db, key: Key, value: Meta[Key]): void {
  db.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
}
