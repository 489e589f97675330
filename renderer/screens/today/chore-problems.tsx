import type { ReactNode } from 'react';
import type { ChoreView } from '../../../engine/api/views.ts';
import { printable } from '../../../engine/words.ts';
import { Button } from '../../components/button.tsx';
import { Callout } from '../../components/callout.tsx';
import { cannotRun } from '../../wording/chores.ts';

export function ChoreProblems({ chores, onOpen }: { chores: ChoreView[]; onOpen(file: string): void }): ReactNode {
  const troubled = chores.filter(cannotRun);
  if (troubled.length === 0) return null;
  return (
    <Callout tone="yellow">
      {troubled.map((chore) => (
        <p key={chore.file}>
          <Button look="link" onClick={() => onOpen(chore.file)}>
            {printable(chore.name)}
          </Button>{' '}
          cannot run. {printable(chore.obstacle?.sentence ?? 'Its file has a mistake in it.')}
        </p>
      ))}
    </Callout>
  );
}
