import type { ReactNode } from 'react';
import { Button } from '../../components/button.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Refusal } from '../../components/refusal.tsx';
import { useAction, useAnswer } from '../../data/calls.ts';
import { useStatus } from '../../data/status.ts';
import { ApprovalCard } from './approval-card.tsx';

// The answers live here and not in the card: a refusal often means that the approval has lapsed and its card is gone.
export function Approvals(): ReactNode {
  const { firstWeekEnds } = useStatus();
  const approvals = useAnswer('approvals.list', {});
  const approve = useAction('approvals.approve');
  const deny = useAction('approvals.deny');
  const endWeek = useAction('config.set');
  const answer = approve.submittedAt > deny.submittedAt ? approve : deny;
  const isListed = approvals.data?.some(({ id }) => id === answer.variables?.id);
  return (
    <>
      {!isListed && <Refusal error={answer.error} />}
      <Loaded query={approvals}>
        {(all) =>
          all.map((approval) => {
            const { id, cause, preview } = approval;
            return (
              <ApprovalCard key={id} approval={approval} error={answer.variables?.id === id ? answer.error : null}>
                <Button
                  look={preview.totals.delete.count > 0 ? 'danger' : 'accent'}
                  busy={answer.isPending}
                  onClick={() => approve.mutate({ id })}
                >
                  Run once
                </Button>
                <Button busy={answer.isPending} onClick={() => deny.mutate({ id })}>
                  Not now
                </Button>
                {firstWeekEnds && cause !== 'red' && (
                  <Button busy={endWeek.isPending} onClick={() => endWeek.mutate({ key: 'first-week', value: 'off' })}>
                    End the first week
                  </Button>
                )}
              </ApprovalCard>
            );
          })
        }
      </Loaded>
      <Refusal error={endWeek.error} />
      {endWeek.isSuccess && Boolean(approvals.data?.length) && (
        <p className="success" role="status">
          The first week has ended. What has already asked still waits for your answer.
        </p>
      )}
    </>
  );
}
