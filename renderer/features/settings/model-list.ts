import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api } from '../../data/api.ts';
import type { Values } from './use-setting.ts';

/** The models of the server that is set. The server is asked only by `refetch`, and every row shares its answer. */
export function useModelList(values: Values): UseQueryResult<string[]> {
  return useQuery({
    queryKey: ['assistant.models', values['assistant.url'], values['assistant.provider']],
    queryFn: () => api.call('assistant.models', {}),
    enabled: false,
  });
}
