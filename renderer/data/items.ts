import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Item, Run } from '../../engine/api/views.ts';
import { api } from './api.ts';
import { ON_REQUEST } from './cache.ts';

const PAGE = 10_000;

export async function loadItems(run: number): Promise<Item[]> {
  const items: Item[] = [];
  for (;;) {
    const page = await api.call('runs.items', { id: run, after: items.at(-1)?.id ?? 0, limit: PAGE });
    items.push(...page);
    if (page.length < PAGE) return items;
  }
}

/** There can be tens of thousands, so they are read again only when the run's own figures move. */
export function useItems({ id, outcome, totals }: Run): UseQueryResult<Item[]> {
  return useQuery({
    ...ON_REQUEST,
    queryKey: ['runs.items', id, outcome, totals],
    queryFn: () => loadItems(id),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
}
