// Which API an address is spoken to in.

import type { ModelApi } from '../../../common/contract/assistant-views.ts';

export const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

export const PROVIDERS = ['auto', 'openai', 'openai-responses', 'anthropic', 'gemini', 'deepseek'] as const;
type Provider = (typeof PROVIDERS)[number];

export interface Server {
  api: ModelApi;
  /** What a path such as `/chat/completions` or `/models` goes after. */
  base: string;
  origin: string;
  host: string;
  isLocal: boolean;
}

function apiOf({ hostname, pathname }: URL, provider: Provider): ModelApi {
  if (provider !== 'auto' && provider !== 'openai') return provider;
  if (hostname === 'api.openai.com') return 'openai-responses';
  if (provider === 'openai') return 'chat-completions';
  if (hostname === 'api.anthropic.com' || /\/messages\/?$/.test(pathname)) return 'anthropic';
  if (/\/responses\/?$/.test(pathname)) return 'openai-responses';
  if (hostname === 'api.deepseek.com') return 'deepseek';
  // Google also serves chat completions, under /openai.
  const isGemini = hostname === 'generativelanguage.googleapis.com' && !pathname.includes('/openai');
  return isGemini ? 'gemini' : 'chat-completions';
}

export function serverAt(address: URL, provider: string): Server {
  const { origin, host, hostname, pathname } = address;
  const api = apiOf(address, PROVIDERS.find((each) => each === provider) ?? 'auto');
  const path = pathname.replace(/(\/chat\/completions|\/messages|\/responses)?\/*$/, '');
  const base = origin + (path || (api === 'gemini' ? '/v1beta' : '/v1'));
  return { api, base, origin, host, isLocal: THIS_MACHINE.test(hostname) };
}

/** For the requests that no SDK makes. */
export function headersFor({ api }: Server, key: string | undefined): Record<string, string> {
  if (api === 'anthropic') return { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) };
  if (!key) return {};
  return api === 'gemini' ? { 'x-goog-api-key': key } : { authorization: `Bearer ${key}` };
}
