import type { ReactNode } from 'react';
import type { Run } from '../../engine/api/views.ts';
import { SECOND } from '../../engine/time.ts';
import { moment, span } from '../../engine/words.ts';
import { useAnswer } from '../data/calls.ts';
import { useNow } from '../data/now.ts';
import { hasItems, linesOf } from '../wording/runs.ts';
import { Lines } from './lines.tsx';
import { Loaded } from './loaded.tsx';
import { RunItems } from './run-items.tsx';
import { RunTexts } from './run-texts.tsx';

function circumstances({ origin, startedAt, endedAt }: Run, now: number): string {
  const start = Date.parse(startedAt);
  const length = endedAt ? Date.parse(endedAt) - start : 0;
  const took = length >= SECOND ? `, and took ${span(length)}` : '';
  return `Started ${origin === 'user' ? 'by you' : 'on schedule'} ${moment(start, now)}${took}.`;
}

export function ReceiptBody({ run }: { run: Run }): ReactNode {
  const now = useNow();
  const detail = useAnswer('runs.show', { id: run.id });
  return (
    <div className="receipt-body">
      <div>
        <Lines lines={linesOf(run)} />
        <p className="muted">{circumstances(run, now)}</p>
      </div>
      {hasItems(run) && <RunItems run={run} />}
      <Loaded query={detail}>{(shown) => <RunTexts run={shown} />}</Loaded>
    </div>
  );
}
