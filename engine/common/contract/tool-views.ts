// The API's shapes for the assistant's tools that the user sets up.

export interface McpTool {
  name: string;
  /** The server's own words. */
  description: string;
  /** A JSON schema. */
  input: Record<string, unknown>;
  /** The user lets it run with no card. */
  isFree: boolean;
}

/** It has either a `command` or a `url`. */
export interface McpServer {
  name: string;
  command?: string[] | undefined;
  url?: string | undefined;
  /** A program gets each as a variable, and an address gets one as its bearer token. */
  secrets: string[];
  tools: McpTool[];
}

export interface ToolStatus {
  hasSearchKey: boolean;
  /** The program that would be used, if one was found. */
  browser: string | null;
  servers: McpServer[];
}

/** What a skill's own programs get. */
export interface SkillGrant {
  network: boolean;
  secrets: string[];
}

/** A skill that has been fetched, to be shown before it is installed. */
export interface FetchedSkill {
  /** Names this very copy. */
  token: string;
  name: string;
  description: string;
  /** `text` is null for a file that is too large to show, or is no text. */
  files: { path: string; bytes: number; isProgram: boolean; text: string | null }[];
  /** The ids of the chores that come with it. */
  chores: string[];
}

/** A page on which the assistant shows a result. */
export interface ResultPage {
  id: number;
  title: string;
  /** It goes up with each update. */
  version: number;
}
