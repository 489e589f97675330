import { type ReactNode, type UIEvent, useEffect, useLayoutEffect, useRef } from 'react';
import { printableLines } from '../../engine/words.ts';
import { api } from '../data/api.ts';
import { useAnswer } from '../data/calls.ts';
import { Loaded } from './loaded.tsx';

const NEAR_THE_END = 8;

function Tail({ text }: { text: string }): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const following = useRef(true);

  useLayoutEffect(() => {
    if (following.current) block.current?.scrollTo({ top: block.current.scrollHeight });
  });

  function scrolled({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: UIEvent): void {
    following.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
  }

  return (
    <pre ref={block} className="text-block" role="log" aria-label="Output so far" aria-live="off" onScroll={scrolled}>
      {printableLines(text)}
    </pre>
  );
}

export function LiveOutput({ id }: { id: number }): ReactNode {
  const detail = useAnswer('runs.show', { id });
  const { refetch } = detail;
  useEffect(
    () => api.subscribe((change) => change.kind === 'progress' && change.run.id === id && void refetch()),
    [id, refetch],
  );
  return (
    <Loaded query={detail}>
      {({ output }) => (output === '' ? <p className="hint">No output so far.</p> : <Tail text={output} />)}
    </Loaded>
  );
}
