import type { UseQueryResult } from '@tanstack/react-query';
import { Fragment, type ReactNode, useState } from 'react';
import type { Check, ChoreView } from '../../../engine/common/contract/views.ts';
import { useAction } from '../../data/calls.ts';
import { cageFaults } from '../../data/machine.ts';
import { useStatus } from '../../data/status.ts';
import { Button } from '../../primitives/button.tsx';
import { Refusal } from '../../primitives/refusal.tsx';
import { Section } from '../../primitives/section.tsx';
import { OpenAgentTasks } from '../agents/agent-tasks.tsx';
import { Approvals } from '../approvals/approvals.tsx';
import { ReceiptList } from '../receipts/receipt-list.tsx';
import { FreeSpace } from '../space/free-space.tsx';
import { useFreeing } from '../space/freeing.tsx';
import { Alerts } from '../watchers/alerts.tsx';
import { Asks } from './asks.tsx';
import { CageFault } from './cage-fault.tsx';
import { ChoreProblems } from './chore-problems.tsx';
import { NoticeCard } from './notice-card.tsx';
import { WaitingCards } from './waiting-cards.tsx';

interface Props {
  /** The id of the approval that a link names, as the route spells it. */
  approval: string | undefined;
  chores: ChoreView[];
  doctor: UseQueryResult<Check[]>;
}

/** All that needs the user or is under way. Today and the first run both lead with it. */
export function Waiting({ approval, chores, doctor }: Props): ReactNode {
  const { notices, running, held, cards = [], agents } = useStatus();
  const [hadTasks, setHadTasks] = useState(false);
  if (!hadTasks && agents?.open) setHadTasks(true);
  const [hadCards, setHadCards] = useState(false);
  if (!hadCards && cards.length > 0) setHadCards(true);
  const dismissAll = useAction('notices.dismissAll');
  const space = <FreeSpace key="space" />;
  const news = (
    <Fragment key="news">
      <Alerts />
      {notices.map((notice) => (
        <NoticeCard key={notice.id} notice={notice} />
      ))}
      {notices.length > 1 && (
        <div className="actions">
          <Button busy={dismissAll.isPending} onClick={() => dismissAll.mutate({})}>
            Dismiss all {notices.length} notices
          </Button>
          <Refusal error={dismissAll.error} />
        </div>
      )}
      <ChoreProblems chores={chores} onlyChores={cageFaults(doctor.data).length > 0} />
    </Fragment>
  );
  // A full disk needs the user. The long result of freeing it does not.
  const hasResult = useFreeing().isSuccess;
  return (
    <>
      <Refusal error={doctor.error} />
      {cageFaults(doctor.data).map((check) => (
        <CageFault key={check.detail} check={check} busy={doctor.isFetching} onCheck={() => doctor.refetch()} />
      ))}
      <Approvals linked={approval} />
      <Asks />
      {hadTasks && <OpenAgentTasks />}
      {hadCards && <WaitingCards />}
      {hasResult ? [news, space] : [space, news]}
      {running.length > 0 && (
        <Section title="Running now">
          <ReceiptList runs={running} />
        </Section>
      )}
      {held.length > 0 && (
        <Section title="Waiting">
          <ReceiptList runs={held} />
        </Section>
      )}
    </>
  );
}
