import { SECOND } from '../../common/time.ts';

export const MOST_TASKS = 100;
export const MOST_ATTEMPTS = 10;
/** Of the kinds that reach beyond the cage. */
export const MOST_OF_KIND = { prompt: 20, notify: 10 };
export const OUTPUT_BYTES = 1_000_000;
export const ERROR_LENGTH = 1000;
/** Of each parent's output, in a prompt. */
export const UPSTREAM_LENGTH = 8000;
export const INSTRUCTION_LENGTH = 50_000;
export const MESSAGE_BYTES = 6_000_000;
export const BUILD_TIME = 10 * SECOND;
/** How long a task has to end after its signal is aborted. */
export const GRACE = 2 * SECOND;
/** The socket between a flow and the engine. */
export const CHANNEL = 6;
export const TASK_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} _-]{0,59}$/u;
export const TOOL_NAME = /^[\w-]{1,64}$/;
export const MOST_TOOLS = 50;
