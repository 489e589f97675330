import { type ReactNode, useState } from 'react';
import { printable } from '../../../engine/common/words.ts';
import { useAnswer } from '../../data/calls.ts';
import { Refusal } from '../../primitives/refusal.tsx';
import { Card } from '../assistant/card.tsx';

/** One that has been answered stays for this visit, with what came of it. */
function WaitingCard({ id, conversation, from }: { id: number; conversation: number; from: string }): ReactNode {
  const { data, error } = useAnswer('chat.show', { id: conversation });
  const card = data?.cards.find((each) => each.id === id);
  if (card?.state === 'replaced' || card?.state === 'declined') return null;
  return (
    <div className="section">
      <p className="hint">Proposed by {printable(from)}</p>
      {data && card && <Card card={card} cards={data.cards} isAlone />}
      <Refusal error={error} />
    </div>
  );
}

export function WaitingCards(): ReactNode {
  const { data = [], error } = useAnswer('cards.waiting', {});
  const [seen, setSeen] = useState(data);
  const fresh = data.filter(({ id }) => !seen.some((each) => each.id === id));
  if (fresh.length > 0) setSeen([...seen, ...fresh]);
  return (
    <>
      {seen.map(({ id, conversation, from }) => (
        <WaitingCard key={id} id={id} conversation={conversation} from={from} />
      ))}
      <Refusal error={error} />
    </>
  );
}
