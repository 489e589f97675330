import type { ReactNode } from 'react';
import type { TaskView } from '../../../engine/common/contract/flow-views.ts';
import { callInWords, taskInWords, termsOf } from '../../../engine/common/flow-words.ts';
import { joinWords, printableLines } from '../../../engine/common/words.ts';
import { Fold } from '../../primitives/fold.tsx';
import { Lines } from '../../primitives/lines.tsx';
import { Tail } from '../../primitives/tail.tsx';

export function TaskDetail({ task, kind }: { task: TaskView; kind: string }): ReactNode {
  const { name, after, line, about, output, error, outcome, attempts, calls } = task;
  const terms = [
    `${kind} on line ${line}`,
    ...(after.length > 0 ? [`after ${joinWords(after)}`] : []),
    ...termsOf(task),
  ];
  return (
    <section className="flow-task" aria-label={`Task ${name}`}>
      <p>
        <strong>{name}</strong> {taskInWords(task)}
      </p>
      <p className="hint">{terms.join(' · ')}</p>
      {calls && <Lines className="changes" lines={calls.map(callInWords)} />}
      {error && <p className={outcome === 'blocked' ? 'muted' : 'flow-error'}>{printableLines(error)}</p>}
      {output !== '' && <Tail key={name} label={`Output of ${name}`} text={output} />}
      {output === '' && attempts > 0 && <p className="hint">No output{outcome === 'running' && ' so far'}.</p>}
      {about && (
        <Fold title="What it was told to do" wanted={outcome === 'planned'}>
          <pre className="text-block">{printableLines(about)}</pre>
        </Fold>
      )}
    </section>
  );
}
