import type { ReactNode } from 'react';
import type { AgentTask } from '../../../engine/common/contract/agent-views.ts';
import { printable } from '../../../engine/common/words.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { Callout } from '../../primitives/callout.tsx';
import { DifferenceLines } from '../../primitives/difference-lines.tsx';
import { Fold } from '../../primitives/fold.tsx';
import { Lines } from '../../primitives/lines.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { AllChanges } from '../previews/all-changes.tsx';

function Result({ task: { id, trial, review, summary } }: { task: AgentTask }): ReactNode {
  const [apply, discard] = [useAction('agentTasks.apply'), useAction('agentTasks.discard')];
  const busy = apply.isPending || discard.isPending;
  const { changes = [], cautions = [], difference = [], isWhole = true } = review ?? {};
  const hasCautions = cautions.length > 0;
  return (
    <>
      {summary && <p>{printable(summary)}</p>}
      <Lines className="changes" lines={changes} />
      {difference.length > 0 && <DifferenceLines lines={difference} />}
      {!isWhole && trial !== null && (
        <Fold title="Every change">
          <AllChanges preview={trial} />
        </Fold>
      )}
      {hasCautions && (
        <Callout tone="yellow">
          <Lines lines={cautions} />
        </Callout>
      )}
      <div className="actions">
        {/* The second click of a double click may have been meant for what stood here before. */}
        {changes.length > 0 && trial !== null && (
          <Button
            look={hasCautions ? 'plain' : 'accent'}
            busy={busy}
            onClick={({ detail }) => detail < 2 && apply.mutate({ id, trial, despiteCautions: hasCautions })}
          >
            {hasCautions ? 'Apply all the same' : 'Apply'}
          </Button>
        )}
        <Button busy={busy} onClick={({ detail }) => detail < 2 && discard.mutate({ id })}>
          Discard
        </Button>
        {changes.length > 0 && (
          <span className="hint">Your files have not changed yet. What you apply can be undone.</span>
        )}
      </div>
      <Refusal error={apply.error ?? discard.error} />
    </>
  );
}

export function AgentResult({ id }: { id: number }): ReactNode {
  return <Loaded query={useAnswer('agentTasks.show', { id })}>{(task) => <Result task={task} />}</Loaded>;
}
