import { QueryClient } from '@tanstack/react-query';
import { api } from './api.ts';

const BURST_MILLISECONDS = 40;

// The engine is on this machine: being offline must not pause a call, and a refusal would only be repeated.
export const cache = new QueryClient({
  defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
});

/** For a query that is costly, or that itself changes the engine's state and so would ask again for ever. */
export const ON_REQUEST = { staleTime: Number.POSITIVE_INFINITY, meta: { onRequest: true } };

export function refresh(): Promise<void> {
  return cache.invalidateQueries({ predicate: (query) => !query.meta?.onRequest });
}

export function followEngine(): void {
  // A job's script or a crontab can be edited in another window without the engine hearing of it.
  window.addEventListener('focus', refresh);
  let due = false;
  api.subscribe((change) => {
    if (change.kind !== 'state' || due) return;
    due = true;
    setTimeout(() => {
      due = false;
      void refresh();
    }, BURST_MILLISECONDS);
  });
}
