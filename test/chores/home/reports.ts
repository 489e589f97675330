import { expect } from 'vitest';

export const cases = {
  // A flow's preview shows its graph and runs no task.
  'skill-report': {
    outcome: 'skipped',
    check: (_, run) => expect(run.summary).toContain('No skill is chosen'),
  },
};
