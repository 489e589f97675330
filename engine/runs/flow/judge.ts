// What is wrong with a graph, given its chore's header.

import type { Chore } from '../../catalog/chore.ts';
import type { Problem } from '../../catalog/lines.ts';
import { promptToolsOf } from '../../catalog/prompt-tools.ts';
import type { TaskShape } from '../../common/contract/flow-views.ts';
import { briefSpan } from '../../common/flow-words.ts';
import type { RunDeps } from '../deps.ts';
import type { Remarks } from '../executors/executor.ts';
import { hasNetwork, whyNoPrompt } from './launch.ts';
import { MOST_OF_KIND } from './limits.ts';

/** With every attempt used up, and each running to its timeout if it has one. */
function longest({ mostAttempts, timeout, backoff }: TaskShape): number {
  return mostAttempts * (timeout ?? 0) + backoff * (2 ** (mostAttempts - 1) - 1);
}

function retryWarnings(tasks: TaskShape[], limit: number): Problem[] {
  const ends = new Map<string, number>();
  return tasks.flatMap((task) => {
    const start = Math.max(0, ...task.after.map((name) => ends.get(name) ?? 0));
    const end = start + longest(task);
    ends.set(task.name, end);
    if (task.mostAttempts === 1 || end < limit) return [];
    const takes = `can take ${briefSpan(end)}${start > 0 ? ' with the tasks before it' : ''}`;
    const message = `the retries of "${task.name}" ${takes}, and so cannot fit the chore's timeout of ${briefSpan(limit)}`;
    return [{ line: task.line, message }];
  });
}

const UNWEIGHED = 'will always notify, since Sort events is switched off in Settings';

function unlistedTools(chore: Chore, prompts: TaskShape[]): Problem[] {
  const listed = promptToolsOf(chore);
  return prompts.flatMap(({ line, tools = [] }) =>
    tools
      .filter((name) => !listed.includes(name))
      .map((name) => ({
        line,
        message: `write "${name}" out in the list, as in tools: ['${name}'], so that it is part of what is approved`,
      })),
  );
}

async function doomedPrompts(deps: Pick<RunDeps, 'model'>, chore: Chore, prompts: TaskShape[]): Promise<Problem[]> {
  const doomed: Problem[] = [];
  for (const { line, name, area, tools } of prompts) {
    const why =
      whyNoPrompt(deps, chore) ?? (await deps.model.whyUnequipped({ area, tools, hasNetwork: hasNetwork(chore) }));
    if (why) doomed.push({ line, message: `"${name}" will fail. ${why}` });
  }
  return doomed;
}

export async function judgeGraph(deps: Pick<RunDeps, 'model'>, chore: Chore, tasks: TaskShape[]): Promise<Remarks> {
  const { header } = chore;
  const ofKind = (kind: string): TaskShape[] => tasks.filter((task) => task.kind === kind);
  const problems = unlistedTools(chore, ofKind('prompt'));
  if (!hasNetwork(chore)) {
    for (const { line, name } of ofKind('http'))
      problems.push({ line, message: `the http task "${name}" needs "allow: network" in the header` });
  }
  for (const [kind, most] of Object.entries(MOST_OF_KIND)) {
    const extra = ofKind(kind)[most];
    if (extra) problems.push({ line: extra.line, message: `a flow may have at most ${most} ${kind} tasks` });
  }
  const unweighed = tasks.flatMap(({ line, name, weigh }) =>
    weigh && !deps.model.canWeigh() ? { line, message: `"${name}" ${UNWEIGHED}` } : [],
  );
  const retries = retryWarnings(tasks, header.timeout ?? Number.POSITIVE_INFINITY);
  return { problems, warnings: [...retries, ...(await doomedPrompts(deps, chore, ofKind('prompt'))), ...unweighed] };
}
