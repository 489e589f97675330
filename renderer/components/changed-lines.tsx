import type { ReactNode } from 'react';
import type { Difference } from '../../engine/api/views.ts';
import { count, printable, printableLines } from '../../engine/words.ts';
import { useAnswer } from '../data/calls.ts';
import { useStatus } from '../data/status.ts';
import { shownPath } from '../wording/paths.ts';
import { DialogButton } from './dialog-button.tsx';
import { Loaded } from './loaded.tsx';
import { Section } from './section.tsx';

const MARKS: Record<string, [tone: string, word: string]> = { '+': ['green', 'Added: '], '-': ['red', 'Removed: '] };

function Line({ line }: { line: string }): ReactNode {
  const mark = line.charAt(0);
  if (mark === '@') return <li className="muted">⋯</li>;
  const [tone, word] = MARKS[mark] ?? [];
  return (
    <li className={tone} data-mark={mark}>
      {word && <span className="unseen">{word}</span>}
      {printableLines(line.slice(1))}
    </li>
  );
}

function Parts({ parts }: { parts: Difference[] }): ReactNode {
  const { home } = useStatus();
  if (parts.length === 0) return <p className="card empty">There are no lines to compare.</p>;
  return parts.map(({ name, lines }) => (
    <Section key={name} title={shownPath(name, home)}>
      <ol className="text-block difference">
        {lines.map((line, index) => (
          <Line key={index} line={line} />
        ))}
      </ol>
    </Section>
  ));
}

export function ChangedLines({ id, name }: { id: string; name: string }): ReactNode {
  const difference = useAnswer('chores.difference', { id });
  const changed = difference.data?.flatMap(({ lines }) => lines).filter((line) => line.charAt(0) in MARKS).length;
  return (
    <DialogButton
      look="link"
      label={changed ? `See the ${count(changed, 'changed line')}` : 'See what changed'}
      title={`What changed in ${printable(name)} since you trusted it`}
    >
      {() => (
        <div className="dialog-body">
          <Loaded query={difference}>{(parts) => <Parts parts={parts} />}</Loaded>
        </div>
      )}
    </DialogButton>
  );
}
