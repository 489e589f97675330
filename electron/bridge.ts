import type { Api, Send } from '../engine/api/client.ts';

export const CHANNELS = { call: 'aromba:call', change: 'aromba:change', chooseFolder: 'aromba:choose-folder' };

/** All that the window can do, given to it as `window.aromba`. */
export interface Bridge {
  send: Send;
  subscribe: Api['subscribe'];
  /** The system's folder picker. Null if the user backs out. */
  chooseFolder(start: string): Promise<string | null>;
}
