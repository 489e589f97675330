import { type ReactNode, useEffect, useRef } from 'react';
import { Button } from '../../primitives/button.tsx';
import { Saved, TextField } from './controls.tsx';
import { Setting } from './setting.tsx';
import { useSetting } from './use-setting.ts';

const USUAL = {
  Ollama: 'http://localhost:11434/v1',
  'llama.cpp': 'http://localhost:8080/v1',
  'LM Studio': 'http://localhost:1234/v1',
  OpenAI: 'https://api.openai.com/v1',
  Anthropic: 'https://api.anthropic.com/v1',
  Gemini: 'https://generativelanguage.googleapis.com/v1beta',
  DeepSeek: 'https://api.deepseek.com/v1',
};

interface Props {
  stored: string;
  /** The user came to set the address, so its field takes the focus. */
  wanted: boolean;
}

export function ModelAddress({ stored, wanted }: Props): ReactNode {
  const address = useSetting('assistant.url', stored === 'off' ? '' : stored);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!wanted) return;
    // A new screen is first scrolled to its top.
    const frame = requestAnimationFrame(() => {
      field.current?.closest('section')?.scrollIntoView();
      field.current?.focus({ preventScroll: true });
    });
    return () => cancelAnimationFrame(frame);
  }, [wanted]);

  const below = (
    <>
      <TextField
        setting={address}
        ref={field}
        className="field whole"
        aria-label="Address"
        placeholder="The address of a model server"
      />
      <div className="actions usual">
        {Object.entries(USUAL).map(([name, url]) => (
          <Button key={name} aria-pressed={url === address.value} onClick={() => address.save(url)}>
            {name}
          </Button>
        ))}
      </div>
    </>
  );
  const hint =
    stored === 'off'
      ? 'The assistant is off, and nothing is sent anywhere. Choose a server, or type its address.'
      : 'One of these, or any OpenAI-compatible server. Empty it to switch the assistant off.';
  return (
    <Setting label="Address" hint={hint} error={address.error} below={below}>
      <Saved setting={address} />
    </Setting>
  );
}
