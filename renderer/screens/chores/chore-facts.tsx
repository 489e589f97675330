import type { ReactNode } from 'react';
import type { ChoreView } from '../../../engine/api/views.ts';
import { moment, printable } from '../../../engine/words.ts';
import { Fact } from '../../components/fact.tsx';
import { useNow } from '../../data/now.ts';
import { ParamField } from './param-field.tsx';

export function ChoreFacts({ chore }: { chore: ChoreView }): ReactNode {
  const now = useNow();
  return (
    <dl className="card facts chore-facts">
      {chore.params.map((param) => (
        <ParamField key={param.key} chore={chore.id} param={param} />
      ))}
      <Fact label="When">
        {printable(chore.when)}
        {chore.enabled && chore.next && <span className="muted"> · next {moment(Date.parse(chore.next), now)}</span>}
      </Fact>
      <Fact label="May">{printable(chore.may)}</Fact>
      {chore.safety === 'red' && chore.because && <Fact label="Asks because">{printable(chore.because)}.</Fact>}
    </dl>
  );
}
