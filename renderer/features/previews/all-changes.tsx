import type { ReactNode } from 'react';
import { useAnswer } from '../../data/calls.ts';
import { Loaded } from '../../primitives/loaded.tsx';
import { SeenChanges } from './seen-changes.tsx';

/** Every change that waits on a stage, where there are too many to be told in a few lines. */
export function AllChanges({ preview }: { preview: number }): ReactNode {
  return (
    <Loaded query={useAnswer('runs.show', { id: preview })}>
      {(run) => <SeenChanges run={run} label="Every change" />}
    </Loaded>
  );
}
