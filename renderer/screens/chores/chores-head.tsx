import type { ReactNode } from 'react';
import { DialogButton } from '../../components/dialog-button.tsx';
import { Import } from '../import/import.tsx';
import { NewJob } from '../jobs/new-job.tsx';

export function ChoresHead({ onAdded }: { onAdded(file: string): void }): ReactNode {
  return (
    <header className="chores-head">
      <h1>Chores</h1>
      <DialogButton label="New job" title="New job" width="medium">
        {(close) => (
          <NewJob
            onAdded={({ file }) => {
              close();
              onAdded(file);
            }}
          />
        )}
      </DialogButton>
      <DialogButton label="Import" title="Import jobs">
        {() => <Import />}
      </DialogButton>
    </header>
  );
}
