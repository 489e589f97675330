import { type ReactNode, useState } from 'react';
import { isUnderWay } from '../../../engine/common/agent-words.ts';
import type { AgentTaskEntry } from '../../../engine/common/contract/agent-views.ts';
import { printableLines } from '../../../engine/common/words.ts';
import { useAction } from '../../data/calls.ts';
import { useStatus } from '../../data/status.ts';
import { Button } from '../../primitives/button.tsx';
import { Callout } from '../../primitives/callout.tsx';
import { Refusal } from '../../primitives/refusal.tsx';

function Asks({ ids }: { ids: number[] }): ReactNode {
  const answer = useAction('asks.answer');
  const asks = useStatus().asks.filter(({ id }) => ids.includes(id));
  return asks.map(({ id, text, buttons }) => (
    <Callout key={id} tone="yellow">
      <div className="section">
        <p className="lines">
          <strong>It asks:</strong> {printableLines(text)}
        </p>
        <div className="actions">
          {buttons.map((label) => (
            <Button
              key={label}
              busy={answer.isPending}
              onClick={({ detail }) => detail < 2 && answer.mutate({ id, answer: label })}
            >
              {label}
            </Button>
          ))}
        </div>
        <Refusal error={answer.error} />
      </div>
    </Callout>
  ));
}

export function AgentControls({ task: { id, state, asks, isUnasked } }: { task: AgentTaskEntry }): ReactNode {
  const [text, setText] = useState('');
  const say = useAction('agentTasks.say', () => setText(''));
  const [stop, park] = [useAction('agentTasks.stop'), useAction('agentTasks.park')];
  const [resume, unasked] = [useAction('agentTasks.resume'), useAction('agentTasks.unasked')];
  const label = isUnderWay(state) ? 'Say more' : 'Ask for more';
  return (
    <>
      <Asks ids={asks} />
      <form
        className="agent-line"
        onSubmit={(event) => {
          event.preventDefault();
          say.mutate({ id, text });
        }}
      >
        <input
          className="field"
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" busy={say.isPending}>
          Tell it
        </Button>
        {isUnderWay(state) && (
          <>
            <Button
              busy={park.isPending}
              title="End it for now, and keep its draft"
              onClick={() => park.mutate({ id })}
            >
              Park
            </Button>
            <Button busy={stop.isPending} title="End it, and see what it has done" onClick={() => stop.mutate({ id })}>
              Stop
            </Button>
          </>
        )}
        {!isUnderWay(state) && state !== 'ready' && (
          <Button busy={resume.isPending} onClick={() => resume.mutate({ id })}>
            {state === 'failed' ? 'Try again' : 'Resume'}
          </Button>
        )}
      </form>
      {isUnasked && isUnderWay(state) && (
        <p className="hint">
          It goes on without asking.{' '}
          <Button look="link" onClick={() => unasked.mutate({ id, on: false })}>
            Have it ask
          </Button>
        </p>
      )}
      <Refusal error={say.error ?? stop.error ?? park.error ?? resume.error ?? unasked.error} />
    </>
  );
}
