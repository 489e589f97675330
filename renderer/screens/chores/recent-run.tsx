import type { ReactNode } from 'react';
import type { Run } from '../../../engine/api/views.ts';
import { ReceiptList } from '../../components/receipt-list.tsx';
import { rescueFocus } from '../../components/rescue-focus.ts';
import { Section } from '../../components/section.tsx';

export function RecentRun({ run }: { run: Run }): ReactNode {
  return (
    <div ref={rescueFocus}>
      <Section title={run.queued ? 'Waiting' : run.endedAt ? 'Receipt' : 'This run'}>
        <ReceiptList runs={[run]} />
      </Section>
    </div>
  );
}
