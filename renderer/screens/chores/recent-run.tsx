import { type ReactNode, useEffect, useRef } from 'react';
import type { Run } from '../../../engine/api/views.ts';
import { ReceiptList } from '../../components/receipt-list.tsx';
import { Section } from '../../components/section.tsx';

export function RecentRun({ run }: { run: Run }): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  // The button that started the run has just gone, and the keyboard's focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) place.current?.querySelector('button')?.focus();
  }, []);
  return (
    <div ref={place}>
      <Section title={run.endedAt ? 'Receipt' : 'This run'}>
        <ReceiptList runs={[run]} />
      </Section>
    </div>
  );
}
