export const KEY_VARIABLE = 'AROMBA_API_KEY';

/** A provider's own variable goes to that provider alone. */
export const PROVIDER_VARIABLES: Record<string, string> = {
  'https://api.anthropic.com': 'ANTHROPIC_API_KEY',
  'https://api.deepseek.com': 'DEEPSEEK_API_KEY',
  'https://api.openai.com': 'OPENAI_API_KEY',
  'https://generativelanguage.googleapis.com': 'GEMINI_API_KEY',
};

/** To lay over an environment, so that a program which Aromba starts gets no key. */
export const NO_KEYS: Record<string, undefined> = Object.fromEntries(
  [KEY_VARIABLE, ...Object.values(PROVIDER_VARIABLES)].map((name) => [name, undefined]),
);
