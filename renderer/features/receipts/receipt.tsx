import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hasFailed } from '../../../engine/common/contract/facts.ts';
import type { Run } from '../../../engine/common/contract/views.ts';
import { printable } from '../../../engine/common/words.ts';
import { useAction } from '../../data/calls.ts';
import { useNow } from '../../data/now.ts';
import { Button } from '../../primitives/button.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { isUndone, occasionOf, summaryOf } from '../../wording/runs.ts';
import { FixWithAgent } from '../agent-start/start-agent.tsx';
import { Explain } from '../explain/explain.tsx';
import { RestoreOutcome } from '../runs/restore-outcome.tsx';
import { RunProgress } from '../runs/run-progress.tsx';
import { LiveOutput } from './live-output.tsx';
import { OutcomeIcon } from './outcome-icon.tsx';
import { ReceiptBody } from './receipt-body.tsx';

interface Props {
  run: Run;
  time: string;
  retriable: boolean;
  /** The user is waiting for this run, so a flow's graph stays in sight when it has ended. */
  watched: boolean;
  /** Its details are open from the start. */
  unfolded: boolean;
}

export function Receipt({ run, time, retriable, watched, unfolded }: Props): ReactNode {
  const [open, setOpen] = useState(unfolded);
  const undo = useAction('runs.undo');
  const start = useAction('chores.run');
  const now = useNow();
  const occasion = occasionOf(run, now);
  const running = run.outcome === 'running';
  const [live] = useState(watched || running);
  return (
    <li className="receipt" aria-label={printable(run.name)}>
      <div className="receipt-head">
        <button type="button" className="receipt-opener" aria-expanded={open} onClick={() => setOpen(!open)}>
          <OutcomeIcon run={run} />
          <strong>{printable(run.name)}</strong>
          <span className="receipt-words">
            <span className={isUndone(run) ? 'summary muted' : 'summary'}>{summaryOf(run, now)}</span>
            {occasion && (
              <span className="hint">
                {run.late && <span className="chip yellow">Late</span>} {occasion}
              </span>
            )}
          </span>
          <time dateTime={run.startedAt}>{time}</time>
          <ChevronRight className="chevron" />
        </button>
        {run.totals.undoable > 0 && !running && (
          <Button busy={undo.isPending} onClick={() => undo.mutate({ id: run.id })}>
            {undo.isPending ? 'Undoing…' : 'Undo'}
          </Button>
        )}
        {(retriable || run.queued) && (
          <Button busy={start.isPending} onClick={() => start.mutate({ id: run.chore })}>
            {run.queued ? 'Run now' : 'Retry'}
          </Button>
        )}
      </div>
      <div className="receipt-more">
        {running && <RunProgress run={run} />}
        {hasFailed(run) && (
          <div className="help-links">
            <Explain what="Run" id={run.id} look="link" />
            <FixWithAgent run={run} />
          </div>
        )}
        {(running || live) && <LiveOutput id={run.id} ended={!running} />}
        <RestoreOutcome action={undo} />
        <Refusal error={start.error} />
        {open && <ReceiptBody run={run} graph={!live} />}
      </div>
    </li>
  );
}
