import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '../../engine/api/views.ts';
import { clockTime, printable } from '../../engine/words.ts';
import { useAction, useAnswer } from '../data/calls.ts';
import { hasFailed, isUndone, summaryOf } from '../wording/runs.ts';
import { Button } from './button.tsx';
import { OutcomeIcon } from './outcome-icon.tsx';
import { ReceiptBody } from './receipt-body.tsx';
import { Refusal } from './refusal.tsx';
import { RestoreOutcome } from './restore-outcome.tsx';
import { RunProgress } from './run-progress.tsx';

function Receipt({ run, time, retriable }: { run: Run; time: string; retriable: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const undo = useAction('runs.undo');
  const retry = useAction('chores.run');
  const running = run.outcome === 'running';
  return (
    <li className="receipt" aria-label={printable(run.name)}>
      <div className="receipt-head">
        <button type="button" className="receipt-opener" aria-expanded={open} onClick={() => setOpen(!open)}>
          <OutcomeIcon run={run} />
          <strong>{printable(run.name)}</strong>
          <span className={isUndone(run) ? 'summary muted' : 'summary'}>{summaryOf(run)}</span>
          <time dateTime={run.startedAt}>{time}</time>
          <ChevronRight className="chevron" />
        </button>
        {run.totals.undoable > 0 && !running && (
          <Button busy={undo.isPending} onClick={() => undo.mutate({ id: run.id })}>
            {undo.isPending ? 'Undoing…' : 'Undo'}
          </Button>
        )}
        {retriable && (
          <Button busy={retry.isPending} onClick={() => retry.mutate({ id: run.chore })}>
            Retry
          </Button>
        )}
      </div>
      <div className="receipt-more">
        {running && <RunProgress run={run} />}
        <RestoreOutcome action={undo} />
        <Refusal error={retry.error} />
        {open && <ReceiptBody run={run} />}
      </div>
    </li>
  );
}

interface Props {
  runs: Run[];
  timeOf?(time: number): string;
}

export function ReceiptList({ runs, timeOf = clockTime }: Props): ReactNode {
  // Only a chore's newest run is worth another try: an older failure has been overtaken.
  const newest = new Set(useAnswer('chores.list', {}).data?.map((chore) => chore.lastRun?.id));
  return (
    <ul className="card rows">
      {runs.map((run) => (
        <Receipt
          key={run.id}
          run={run}
          time={timeOf(Date.parse(run.startedAt))}
          retriable={hasFailed(run) && newest.has(run.id)}
        />
      ))}
    </ul>
  );
}
