import type { ReactNode } from 'react';
import type { AssistantStatus } from '../../../engine/common/contract/assistant-views.ts';
import { count } from '../../../engine/common/words.ts';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../primitives/button.tsx';
import { Callout } from '../../primitives/callout.tsx';
import { Lines } from '../../primitives/lines.tsx';
import { useModelList } from './model-list.ts';
import { Setting } from './setting.tsx';
import type { Values } from './use-setting.ts';

export function ModelConnection({ values, status }: { values: Values; status: AssistantStatus }): ReactNode {
  const test = useAction('assistant.test');
  const list = useModelList(values);
  const isBusy = test.isPending || list.isFetching;

  function start(): void {
    void list.refetch();
    if (status.model) test.mutate({});
  }

  const listed = list.data ? [`The server has ${count(list.data.length, 'model')} to choose from.`] : [];
  // A server that lists nothing can still answer, and then the test has not failed.
  const unlisted = list.error && test.data ? [list.error.message] : [];
  const warnings = [...(status.waits ?? []), ...(test.data?.warnings ?? []), ...unlisted];
  const lines = [...(test.data?.lines ?? []), ...listed];
  const answer = lines.length + warnings.length > 0 && (
    <div role="status">
      <Lines className="success" lines={lines} />
      {warnings.length > 0 && (
        <Callout tone="yellow">
          <Lines lines={warnings} />
        </Callout>
      )}
    </div>
  );
  return (
    <Setting
      label="Connection"
      hint="The test lists the server's models, and has yours call a tool. It sends a few fixed words, and nothing of yours."
      error={status.model ? test.error : list.error}
      below={answer}
    >
      <Button busy={isBusy} onClick={start}>
        {isBusy ? 'Testing…' : 'Test the connection'}
      </Button>
    </Setting>
  );
}
