// Each API's own package of the AI SDK. Only the one in use is loaded.

import { extractReasoningMiddleware, type LanguageModel, type ProviderMetadata, wrapLanguageModel } from 'ai';
import type { ModelApi } from '../../../common/contract/assistant-views.ts';
import type { ChosenModel } from './roles.ts';

/** Anthropic wants a limit, which includes the thinking. Other servers have their own. */
const ANTHROPIC_REPLY_TOKENS = { usual: 8192, thinking: 32_000 };

interface Access {
  baseURL: string;
  apiKey: string | undefined;
  fetch: typeof fetch;
}

interface CallSettings {
  model: LanguageModel;
  maxOutputTokens?: number;
  providerOptions?: ProviderMetadata;
  include?: { rawChunks: boolean };
}

/** With no key of ours, a package would take one from the environment, whatever the address. */
const withOwnKey = (access: Access): Access => ({ ...access, apiKey: access.apiKey ?? 'none' });

export const CONNECTORS: Record<ModelApi, (model: ChosenModel, access: Access) => Promise<CallSettings>> = {
  async 'chat-completions'({ name }, access) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const server = createOpenAICompatible({ ...access, name: 'server', includeUsage: true });
    // Local models often think aloud in their answer.
    const middleware = extractReasoningMiddleware({ tagName: 'think' });
    return { model: wrapLanguageModel({ model: server(name), middleware }), include: { rawChunks: true } };
  },
  async 'openai-responses'({ name }, access) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    // Summaries of reasoning are shown nowhere, and OpenAI refuses them to an organisation that it has not verified.
    const openai = { store: false, reasoningSummary: null };
    return { model: createOpenAI(withOwnKey(access)).responses(name), providerOptions: { openai } };
  },
  async anthropic({ name, effort }, access) {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const maxOutputTokens = ANTHROPIC_REPLY_TOKENS[effort === 'medium' || effort === 'high' ? 'thinking' : 'usual'];
    return { model: createAnthropic(withOwnKey(access))(name), maxOutputTokens };
  },
  async gemini({ name }, access) {
    const { createGoogle } = await import('@ai-sdk/google');
    return { model: createGoogle(withOwnKey(access))(name) };
  },
  async deepseek({ name }, access) {
    const { createDeepSeek } = await import('@ai-sdk/deepseek');
    return { model: createDeepSeek(withOwnKey(access)).chat(name) };
  },
};
