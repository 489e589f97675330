import type { TaskView } from '../common/contract/flow-views.ts';
import { callInWords, taskInWords, termsOf } from '../common/flow-words.ts';
import { joinWords } from '../common/words.ts';

const OUTPUT_LINES = 20;

function outputLines({ output, error, outcome, about, calls = [] }: TaskView, whole: boolean): string[] {
  const text = outcome === 'planned' ? about : whole ? output : '';
  const lines = text.trim() ? text.trimEnd().replaceAll('\t', '    ').split('\n') : [];
  const cut =
    lines.length > OUTPUT_LINES ? [`[${lines.length - OUTPUT_LINES} lines before these; --json has them]`] : [];
  return [
    ...calls.map((call) => `· ${callInWords(call)}`),
    ...cut,
    ...lines.slice(-OUTPUT_LINES).map((line) => `> ${line}`),
    ...(error ? error.split('\n') : []),
  ];
}

/** Each task stands under the last of its parents, and names the others. */
export function taskTree(tasks: TaskView[], withOutput: boolean): string[] {
  const order = tasks.map(({ name }) => name);
  const lastParent = ({ after }: TaskView): string | undefined => order.findLast((name) => after.includes(name));
  const branch = (parent: string | undefined, indent: string): string[] =>
    tasks
      .filter((task) => lastParent(task) === parent && task.name !== parent)
      .flatMap((task, at, siblings) => {
        const isLast = at === siblings.length - 1;
        const inner = indent + (isLast ? '   ' : '│  ');
        const others = task.after.filter((name) => name !== parent);
        const terms = [task.kind, ...termsOf(task), ...(others.length > 0 ? [`also after ${joinWords(others)}`] : [])];
        const children = branch(task.name, inner);
        return [
          `${indent}${isLast ? '└─' : '├─'} ${task.name} (${terms.join(', ')}): ${taskInWords(task)}`,
          ...outputLines(task, withOutput).map((line) => `${inner}${children.length > 0 ? '│' : ' '}  ${line}`),
          ...children,
        ];
      });
  return branch(undefined, '  ');
}
