import { ListChecks, Pause, Play, ReceiptText, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../engine/api/views.ts';
import { count, moment } from '../../engine/words.ts';
import { useAction } from '../data/calls.ts';
import { useNow } from '../data/now.ts';
import { waitingFor } from '../wording/today.ts';
import { Button } from './button.tsx';
import { Refusal } from './refusal.tsx';

const SCREENS = [
  ['Today', Sun],
  ['Chores', ListChecks],
  ['Receipts', ReceiptText],
] as const;

export type Screen = (typeof SCREENS)[number][0];

function upcoming({ paused, next }: Status, now: number): string {
  if (paused) return 'Paused\nNothing runs by itself';
  return next ? `Next: ${moment(Date.parse(next.at), now)}\n${count(next.chores, 'chore')}` : 'Nothing is scheduled';
}

function Footer({ status }: { status: Status }): ReactNode {
  const now = useNow();
  const change = useAction(status.paused ? 'resume' : 'pause');
  return (
    <footer>
      <p className="lines">{upcoming(status, now)}</p>
      <Button busy={change.isPending} onClick={() => change.mutate({})}>
        {status.paused ? <Play /> : <Pause />}
        {status.paused ? 'Resume' : 'Pause'}
      </Button>
      <Refusal error={change.error} />
    </footer>
  );
}

interface Props {
  screen: Screen;
  status: Status | undefined;
  onGo(screen: Screen): void;
}

export function Sidebar({ screen, status, onGo }: Props): ReactNode {
  const waiting = status ? waitingFor(status) : 0;
  return (
    <aside className="sidebar">
      <p className="brand">Aromba</p>
      <nav aria-label="Screens">
        {SCREENS.map(([name, Icon]) => (
          <button key={name} type="button" aria-current={name === screen && 'page'} onClick={() => onGo(name)}>
            <Icon />
            {name}
            {name === 'Today' && waiting > 0 && (
              <span className="badge">
                {waiting}
                <span className="unseen"> waiting</span>
              </span>
            )}
          </button>
        ))}
      </nav>
      {status && <Footer status={status} />}
    </aside>
  );
}
