import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import type { ResultPage as Page } from '../../../engine/common/contract/tool-views.ts';
import { printable, shorten } from '../../../engine/common/words.ts';
import { api } from '../../data/api.ts';
import { ON_REQUEST } from '../../data/cache.ts';
import { useAction } from '../../data/calls.ts';
import { Refusal } from '../../primitives/refusal.tsx';

const MOST_HEIGHT = 560;
const LABEL_LENGTH = 200;
const PLAIN_LOOK =
  'html { background: #fff; color: #1c1f1d; font: 14px/1.5 system-ui, sans-serif } body { margin: 16px } button { font: inherit; cursor: pointer }';

/** The frame's sandbox and its policy already keep a page from running or fetching anything. This also takes out its links. */
async function fill(frame: HTMLIFrameElement, html: string): Promise<void> {
  const { default: createPurifier } = await import('dompurify');
  const { contentWindow, contentDocument } = frame;
  if (!contentWindow || !contentDocument) return;
  const clean = createPurifier(contentWindow as typeof window).sanitize(html, {
    WHOLE_DOCUMENT: true,
    FORBID_TAGS: ['form', 'input', 'textarea', 'select', 'audio', 'video'],
    FORBID_ATTR: ['href', 'xlink:href', 'formaction'],
  });
  contentDocument.documentElement.innerHTML = clean;
  contentDocument.head.prepend(Object.assign(contentDocument.createElement('style'), { textContent: PLAIN_LOOK }));
  const height = contentDocument.documentElement.getBoundingClientRect().height;
  frame.style.height = `${Math.min(MOST_HEIGHT, Math.ceil(height))}px`;
}

export function ResultPage({ page: { id, title, version } }: { page: Page }): ReactNode {
  const [frame, setFrame] = useState<HTMLIFrameElement>();
  const shown = useQuery({
    ...ON_REQUEST,
    queryKey: ['chat.page', id, version, frame !== undefined],
    queryFn: async () => {
      if (frame) await fill(frame, await api.call('chat.page', { id }));
      return version;
    },
    gcTime: 0,
  });
  const press = useAction('chat.press');
  const { mutate } = press;

  useEffect(() => {
    const page = frame?.contentDocument;
    const send = ({ target, detail }: MouseEvent): void => {
      const label = (target as Element).closest('button')?.textContent.trim();
      if (label && detail < 2) mutate({ id, label: shorten(label, LABEL_LENGTH) });
    };
    page?.addEventListener('click', send);
    return () => page?.removeEventListener('click', send);
  }, [frame, id, mutate]);

  return (
    <figure className="card result-page">
      <figcaption>
        <strong>{printable(title)}</strong>
        <span className="hint">The assistant made this page. A button on it only sends a message.</span>
      </figcaption>
      <iframe
        title={printable(title)}
        src="/result"
        sandbox="allow-same-origin"
        onLoad={({ currentTarget }) => setFrame(currentTarget)}
      />
      <Refusal error={shown.error ?? press.error} />
    </figure>
  );
}
