import type { ReactNode } from 'react';
import { printable, printableLines } from '../../engine/common/words.ts';

const MARKS: Record<string, [tone: string, word: string]> = { '+': ['green', 'Added: '], '-': ['red', 'Removed: '] };

function Line({ line }: { line: string }): ReactNode {
  const mark = line.charAt(0);
  if (mark === '@') return <li className="muted">{printable(line.slice(1)) || '⋯'}</li>;
  const [tone, word] = MARKS[mark] ?? [];
  return (
    <li className={tone} data-mark={mark}>
      {word && <span className="unseen">{word}</span>}
      {printableLines(line.slice(1))}
    </li>
  );
}

export function DifferenceLines({ lines }: { lines: string[] }): ReactNode {
  return (
    <ol className="text-block difference">
      {lines.map((line, index) => (
        <Line key={index} line={line} />
      ))}
    </ol>
  );
}
