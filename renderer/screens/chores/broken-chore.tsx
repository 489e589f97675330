import type { ReactNode } from 'react';
import type { ChoreView } from '../../../engine/api/views.ts';
import { printable } from '../../../engine/words.ts';
import { Callout } from '../../components/callout.tsx';
import { Lines } from '../../components/lines.tsx';
import { ReadScript } from '../../components/read-script.tsx';
import { useStatus } from '../../data/status.ts';
import { shownPath } from '../../wording/paths.ts';

interface Props {
  chore: ChoreView;
  ownsId: boolean;
  removal: ReactNode;
}

/** A script is fetched and removed by id, so a file that shares its id could be mistaken for the other one. */
export function BrokenChore({ chore, ownsId, removal }: Props): ReactNode {
  const { home } = useStatus();
  return (
    <section className="chore-detail" aria-label={printable(chore.name)}>
      <header>
        <h2>{printable(chore.name)}</h2>
        <p className="muted">It cannot run until its file is mended. Aromba notices as soon as you save it.</p>
      </header>
      <Callout tone="red">
        <Lines lines={[...chore.problems, ...chore.warnings]} />
      </Callout>
      <div className="actions">
        <code className="muted">{shownPath(chore.file, home)}</code>
        {ownsId && (
          <div className="links">
            <ReadScript id={chore.id} name={chore.name} />
            {removal}
          </div>
        )}
      </div>
    </section>
  );
}
