import type { ReactNode } from 'react';
import type { CardView } from '../../../engine/common/contract/assistant-views.ts';
import { useAction, useAnswer } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { openRoute } from '../../routing/navigation.ts';
import { routes } from '../../routing/routes.ts';
import { RunInPlace } from './run-in-place.tsx';

interface Props {
  draft: CardView & { kind: 'draft' };
  cards: CardView[];
  /** Called when a button is about to go. */
  onAct(): void;
}

/** Shows its children only while the chore's script is the draft that the card shows, so that no other script is run. */
function WhileUnchanged({ draft, children }: Pick<Props, 'draft'> & { children: ReactNode }): ReactNode {
  return (
    <Loaded query={useAnswer('chores.script', { id: draft.chore })}>
      {(text) => (text === draft.text ? children : <p className="muted">This chore has been changed since.</p>)}
    </Loaded>
  );
}

/** The next steps with a draft that was kept, and its latest run. */
export function KeptChore({ draft, cards, onAct }: Props): ReactNode {
  const chores = useAnswer('chores.list', {});
  const start = useAction('chores.run', onAct);
  const newest = cards.findLast(
    (card) => card.kind === 'draft' && card.chore === draft.chore && card.state === 'accepted',
  );
  if (newest?.id !== draft.id) return <p className="muted">A newer version has been kept since.</p>;
  return (
    <Loaded query={chores}>
      {(all) => {
        const chore = all.find(({ id }) => id === draft.chore);
        if (!chore) return <p className="muted">This chore has been removed since.</p>;
        const { id, lastRun } = chore;
        const underWay = lastRun?.outcome === 'running' || lastRun?.outcome === 'awaiting-approval';
        return (
          <WhileUnchanged draft={draft}>
            {lastRun && !cards.some(({ run }) => run === lastRun.id) && (
              <RunInPlace key={lastRun.id} id={lastRun.id} onAct={onAct} />
            )}
            {!underWay && (
              <div className="actions">
                <Button
                  look={lastRun ? 'plain' : 'accent'}
                  busy={start.isPending}
                  onClick={(event) => event.detail < 2 && start.mutate({ id, quiet: true })}
                >
                  Run now
                </Button>
                <Button onClick={() => openRoute(routes.chore(id))}>Open in Chores</Button>
              </div>
            )}
            <Refusal error={start.error} />
          </WhileUnchanged>
        );
      }}
    </Loaded>
  );
}

/** The way to an instance that a card has added. */
export function AddedInstance({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useAnswer('chores.list', {})}>
      {(all) =>
        all.some((chore) => chore.id === id) ? (
          <div className="actions">
            <Button onClick={() => openRoute(routes.chore(id))}>Open in Chores</Button>
          </div>
        ) : (
          <p className="muted">This chore has been removed since.</p>
        )
      }
    </Loaded>
  );
}
