import { type ReactNode, useEffect, useRef } from 'react';
import type { CardView, DraftPreview } from '../../../engine/common/contract/assistant-views.ts';
import { count, printable } from '../../../engine/common/words.ts';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { Callout } from '../../primitives/callout.tsx';
import { DifferenceLines } from '../../primitives/difference-lines.tsx';
import { Fold } from '../../primitives/fold.tsx';
import { Lines } from '../../primitives/lines.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { Section } from '../../primitives/section.tsx';
import { FlowGraph } from '../flow-graph/flow-graph.tsx';
import { AllChanges } from '../previews/all-changes.tsx';
import { ColourChip } from '../safety/colour-chip.tsx';
import { ScriptLines } from '../safety/read-script.tsx';
import { AddedInstance, KeptChore } from './kept-chore.tsx';
import { RunInPlace } from './run-in-place.tsx';

const PAST = { accepted: 'Accepted', declined: 'Declined', replaced: 'Replaced by a newer one', lapsed: 'Lapsed' };
const DRAFT_PAST = { ...PAST, accepted: 'Kept', declined: 'Discarded' };

function Preview({
  preview: { lines, changes, moreChanges, tasks },
  isPast,
}: {
  preview: DraftPreview;
  isPast: boolean;
}): ReactNode {
  return (
    <Section title={isPast ? 'Its preview at the time' : 'Preview: nothing has been changed'}>
      <Lines lines={lines} />
      <Lines
        className="changes"
        lines={moreChanges > 0 ? [...changes, `And ${count(moreChanges, 'more change')}.`] : changes}
      />
      {tasks && <FlowGraph tasks={tasks} />}
    </Section>
  );
}

interface Props {
  card: CardView;
  /** Every card in the conversation. */
  cards: CardView[];
  /** It stands outside its conversation, where a note would say what came of it. */
  isAlone?: boolean;
}

export function Card({ card, cards, isAlone = false }: Props): ReactNode {
  const { id, state, cautions = [] } = card;
  const draft = card.kind === 'draft' ? card : undefined;
  const preview = 'preview' in card ? card.preview : null;
  const warnings = preview?.warnings ?? [];
  const place = useRef<HTMLDivElement>(null);
  // Answering removes the buttons. The focus must not pass to a new button that runs something.
  const holdFocus = (): void => place.current?.focus({ preventScroll: true });
  // What follows the user's answer, such as an approval, stays in sight as it grows.
  useEffect(() => {
    const observer = new ResizeObserver(
      ([seen]) => seen?.target === document.activeElement && seen.target.scrollIntoView({ block: 'nearest' }),
    );
    if (place.current) observer.observe(place.current);
    return () => observer.disconnect();
  }, []);
  const accept = useAction('cards.accept', holdFocus);
  const decline = useAction('cards.decline', holdFocus);
  const busy = accept.isPending || decline.isPending;
  const details = preview && (
    <>
      {draft && <ScriptLines text={draft.text} />}
      <Preview preview={preview} isPast={state !== 'pending'} />
      {warnings.length > 0 && (
        <Callout tone="yellow">
          <Lines lines={warnings} />
        </Callout>
      )}
    </>
  );

  return (
    <article className="card padded proposal" aria-label={printable(card.title)}>
      <div className="title-row">
        <h3>{printable(card.title)}</h3>
        {draft && state === 'pending' && <ColourChip colour="red" />}
        {state !== 'pending' && (
          <span className={`chip ${state === 'accepted' ? 'green' : 'grey'}`}>
            {(draft ? DRAFT_PAST : PAST)[state]}
          </span>
        )}
      </div>
      {card.difference && card.difference.length > 0 && <DifferenceLines lines={card.difference} />}
      <Lines lines={card.kind === 'change' && state !== 'pending' ? card.lines.slice(0, -1) : card.lines} />
      {card.kind === 'change' && card.isPartial && state === 'pending' && <AllChanges preview={card.trial} />}
      {cautions.length > 0 && state === 'pending' && (
        <Callout tone="yellow">
          <Lines lines={cautions} />
        </Callout>
      )}
      {state === 'pending'
        ? details
        : preview && <Fold title={draft ? 'Script and preview' : 'Preview'}>{details}</Fold>}
      <div ref={place} className="section answer" tabIndex={-1}>
        {state === 'pending' && (
          <>
            <div className="actions">
              {/* The second click of a double click may have been meant for what stood here before. */}
              <Button
                look={warnings.length + cautions.length > 0 ? 'plain' : 'accent'}
                busy={busy}
                onClick={(event) => event.detail < 2 && accept.mutate({ id })}
              >
                {draft ? 'Keep' : 'Accept'}
              </Button>
              <Button busy={busy} onClick={(event) => event.detail < 2 && decline.mutate({ id })}>
                {draft ? 'Discard' : 'Decline'}
              </Button>
            </div>
            {draft && (
              <p className="hint">Keep saves it, switched off, and runs nothing. It will ask before every run.</p>
            )}
          </>
        )}
        <Refusal error={accept.error ?? decline.error} />
        {isAlone && accept.data && card.run === null && <Lines lines={[accept.data.said]} />}
        {draft && state === 'accepted' && <KeptChore draft={draft} cards={cards} onAct={holdFocus} />}
        {card.kind === 'instance' && state === 'accepted' && <AddedInstance id={card.chore} />}
        {card.run !== null && <RunInPlace id={card.run} onAct={holdFocus} />}
      </div>
    </article>
  );
}
