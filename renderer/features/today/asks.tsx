import { MessageCircleQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Ask } from '../../../engine/common/contract/attention-views.ts';
import { printable, printableLines, span } from '../../../engine/common/words.ts';
import { type Action, useAction } from '../../data/calls.ts';
import { useNow } from '../../data/now.ts';
import { useStatus } from '../../data/status.ts';
import { Button } from '../../primitives/button.tsx';
import { FirstFew } from '../../primitives/first-few.tsx';
import { Refusal } from '../../primitives/refusal.tsx';

/** Any program can write the words, so the heading is Aromba's own and no button gets the accent of an approval. */
function AskCard({ ask, answer }: { ask: Ask; answer: Action<'asks.answer'> }): ReactNode {
  const now = useNow();
  return (
    <article className="card padded attention ask" aria-label={`Question from ${printable(ask.origin)}`}>
      <div>
        <div className="title-row">
          <MessageCircleQuestion className="muted" />
          <h2>Another program asks</h2>
          <span className="muted">expires in {span(Date.parse(ask.expires) - now)}</span>
        </div>
        <p className="muted">
          It calls itself <code>{printable(ask.origin)}</code>. Your answer goes to it, and approves no chore.
        </p>
      </div>
      <blockquote className="lines">{printableLines(ask.text)}</blockquote>
      <div className="actions">
        {ask.buttons.map((label) => (
          <Button
            key={label}
            busy={answer.isPending}
            // The second click of a double click would answer the question that moves up.
            onClick={(event) => event.detail < 2 && answer.mutate({ id: ask.id, answer: label })}
          >
            {printable(label)}
          </Button>
        ))}
      </div>
    </article>
  );
}

// The answer is sent from here and not from the card: a refusal usually means that the question and its card are gone.
export function Asks(): ReactNode {
  const { asks: all, agents } = useStatus();
  // An agent's questions stand in the card of its task.
  const asks = all.filter(({ id }) => !agents?.asks.includes(id));
  const answer = useAction('asks.answer');
  return (
    <>
      <FirstFew noun="question">
        {asks.map((ask) => (
          <AskCard key={ask.id} ask={ask} answer={answer} />
        ))}
      </FirstFew>
      <Refusal error={answer.error} />
      {answer.isSuccess && (
        <p className="success" role="status">
          You answered “{printable(answer.variables.answer)}”.
        </p>
      )}
    </>
  );
}
