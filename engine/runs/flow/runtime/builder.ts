// The `f` that a flow declares its tasks with.

import type { TaskKind, TaskShape } from '../../../common/contract/flow-views.ts';
import { Refusal } from '../../../common/errors.ts';
import { shorten } from '../../../common/words.ts';
import type { Builder, Flow, Task, Text } from '../api.d.ts';
import { MOST_TASKS, TASK_NAME, UPSTREAM_LENGTH } from '../limits.ts';
import { ARGUMENTS, Handle, type RetryOptions, read } from './arguments.ts';
import type { Channel } from './channel.ts';
import { contextOf, outputOf, textOf, textsOf } from './context.ts';
import type { Runnable } from './graph.ts';
import { request } from './http.ts';
import { lineOf } from './load.ts';
import { runShell } from './shell.ts';

interface Setting {
  file: string;
  channel: Channel;
  hasModel: boolean;
}

interface Declared {
  kind: TaskKind;
  name: string;
  about: Text;
  options: RetryOptions & Pick<TaskShape, 'area' | 'tools' | 'weigh'>;
  /** Any task among these is a parent. */
  texts?: (Text | undefined)[];
}

type Add = (declared: Declared, work: Runnable['work']) => Task;

function paramsOf(env: NodeJS.ProcessEnv): Record<string, string> {
  const params = Object.entries(env).flatMap(([key, value = '']) =>
    key.startsWith('P_') ? [[key.slice(2), value]] : [],
  );
  return Object.fromEntries(params);
}

function builder(add: Add, { channel, hasModel }: Setting): Builder {
  const about = (name: unknown): string => `the task "${shorten(String(name), 80)}"`;
  return {
    params: paramsOf(process.env),
    hasModel,
    shell(name, given, more = {}) {
      const { command, options } = read(ARGUMENTS.shell, { command: given, options: more }, about(name));
      return add({ kind: 'shell', name, about: command, options, texts: Object.values(options.env) }, (turn) =>
        runShell(name, command, textsOf(options.env, turn), turn),
      );
    },
    http(name, given, more = {}) {
      const { options, ...rest } = read(ARGUMENTS.http, { request: given, options: more }, about(name));
      const { url, method, headers, body } = rest.request;
      return add({ kind: 'http', name, about: url, options, texts: [url, body, ...Object.values(headers)] }, (turn) => {
        const content = body === undefined ? undefined : textOf(body, turn);
        return request({ url: textOf(url, turn), method, headers: textsOf(headers, turn), body: content }, turn);
      });
    },
    task(name, given, more = {}) {
      const { work, options } = read(ARGUMENTS.task, { work: given, options: more }, about(name));
      return add({ kind: 'task', name, about: '', options }, async (turn) => outputOf(await work(contextOf(turn))));
    },
    prompt(name, given, more = {}) {
      const { instruction, options } = read(ARGUMENTS.prompt, { instruction: given, options: more }, about(name));
      return add({ kind: 'prompt', name, about: instruction, options }, (turn) => {
        // One character more than fits, so that the engine can tell that it is cut.
        const upstream = turn.upstream.map((each) => ({ ...each, output: each.output.slice(0, UPSTREAM_LENGTH + 1) }));
        return channel.ask({ say: 'prompt', name, instruction, upstream });
      });
    },
    notify(name, given, more = {}) {
      const { notification, options } = read(ARGUMENTS.notify, { notification: given, options: more }, about(name));
      const { title, body } = notification;
      return add({ kind: 'notify', name, about: title, options, texts: [title, body] }, (turn) =>
        channel.ask({
          say: 'notify',
          name,
          title: shorten(textOf(title, turn), 200),
          body: shorten(textOf(body, turn), 4000),
        }),
      );
    },
  };
}

function refuseName(name: unknown, tasks: Runnable[]): void {
  if (typeof name !== 'string' || !TASK_NAME.test(name)) {
    throw new Refusal(
      `a task's name is up to 60 letters, digits, blanks, "-" and "_", not "${shorten(String(name), 80)}"`,
    );
  }
  // Outputs are handed on in files of these names, and a Mac does not tell letter cases apart.
  const first = tasks.find(({ shape }) => shape.name.toLowerCase() === name.toLowerCase());
  if (first) throw new Refusal(`duplicate task name "${name}": the first is on line ${first.shape.line}`);
}

export async function buildGraph(flow: Flow, setting: Setting): Promise<{ tasks: Runnable[]; parallel: number }> {
  const { parallel, retry: usualRetry } = read(ARGUMENTS.flow, { options: flow.options ?? {} }, 'flow()').options;
  const tasks: Runnable[] = [];
  let isBuilt = false;
  const add: Add = ({ kind, name, about, options, texts = [] }, work) => {
    if (isBuilt) throw new Refusal('a task cannot be added once the flow is running');
    if (tasks.length === MOST_TASKS) throw new Refusal(`a flow may have at most ${MOST_TASKS} tasks`);
    refuseName(name, tasks);
    const { always, optional, timeout = null, area, tools, weigh } = options;
    const retry = options.retry ?? (kind === 'shell' || kind === 'http' ? usualRetry : undefined);
    const parents = [...options.after, ...texts.filter((text) => text instanceof Handle)];
    const shape = {
      name,
      kind,
      always,
      optional,
      timeout,
      area,
      tools,
      weigh,
      mostAttempts: retry?.attempts ?? 1,
      backoff: retry?.backoff ?? 0,
      about: typeof about === 'string' ? shorten(about.trim(), 2000) : '',
      line: lineOf(new Error(), setting.file) ?? 1,
      after: [...new Set(parents.map((parent) => parent.name))],
    };
    tasks.push({ shape, work, file: setting.file });
    return new Handle(name);
  };
  await flow.build(builder(add, setting));
  isBuilt = true;
  if (tasks.length === 0) throw new Refusal('the flow declares no task');
  return { tasks, parallel };
}
