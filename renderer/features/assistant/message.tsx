import { useQuery } from '@tanstack/react-query';
import { ChevronRight, LoaderCircle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CallView, MessageView } from '../../../engine/common/contract/assistant-views.ts';
import { printable, printableLines } from '../../../engine/common/words.ts';
import { api } from '../../data/api.ts';
import { ON_REQUEST } from '../../data/cache.ts';
import { Callout } from '../../primitives/callout.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { Markdown } from '../markdown/markdown.tsx';

function Picture({ id, alt }: { id: number; alt: string }): ReactNode {
  const { data, error } = useQuery({
    ...ON_REQUEST,
    queryKey: ['chat.picture', id],
    queryFn: () => api.call('chat.picture', { id }),
    gcTime: 0,
  });
  return data ? <img src={data} alt={alt} /> : <Refusal error={error} />;
}

/** A script reads better as it was written than as a JSON string. */
function inputInWords(input: unknown): string {
  const written = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  if (typeof input !== 'object' || input === null) return written(input ?? '');
  return Object.entries(input)
    .map(([key, value]) => `${key}:${written(value).includes('\n') ? '\n' : ' '}${written(value)}`)
    .join('\n');
}

function Call({ call, underWay }: { call: CallView; underWay: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const { title, input, result, failed } = call;
  return (
    <div className="fold call">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="chevron" />
        {printable(title)}
        {failed && <span className="chip red">Failed</span>}
        {result === null &&
          (underWay ? (
            <LoaderCircle className="spinning" role="img" aria-label="Under way" />
          ) : (
            <span className="chip grey">Did not end</span>
          ))}
      </button>
      {open && (
        <>
          <p className="hint">Input</p>
          <pre className="text-block">{printableLines(inputInWords(input)) || 'None'}</pre>
          {result !== null && <p className="hint">Result</p>}
          {result !== null && <pre className="text-block">{printableLines(result)}</pre>}
        </>
      )}
    </div>
  );
}

interface Props {
  message: MessageView;
  /** The message's tool calls may still be running. */
  underWay: boolean;
  /** The card or the page that a call has made. */
  madeBy(call: CallView): ReactNode;
}

export function Message({ message: { role, text, calls, pictures }, underWay, madeBy }: Props): ReactNode {
  const plain = text && <p className="lines">{printableLines(text)}</p>;
  if (role === 'failure') return <Callout tone="red">{plain}</Callout>;
  if (role === 'note')
    return (
      <div className="chat-note" role="note">
        {plain}
      </div>
    );
  if (role === 'user') {
    return (
      <article className="asked" aria-label="You">
        {pictures.length > 0 && (
          <div className="pictures">
            {pictures.map((id) => (
              <Picture key={id} id={id} alt="Added by you" />
            ))}
          </div>
        )}
        {plain}
      </article>
    );
  }
  return (
    <article className="section" aria-label="Assistant">
      {text && <Markdown text={text} />}
      {calls.map((call, index) => (
        <div key={index} className="section">
          <Call call={call} underWay={underWay} />
          {madeBy(call)}
        </div>
      ))}
      {pictures.map((id) => (
        <div key={id} className="screenshot">
          <Picture id={id} alt="The page in the assistant's browser" />
        </div>
      ))}
    </article>
  );
}
