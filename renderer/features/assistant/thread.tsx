import { LoaderCircle } from 'lucide-react';
import { type ReactNode, type SyntheticEvent, type UIEvent, useEffect, useRef } from 'react';
import type { CallView, ConversationView } from '../../../engine/common/contract/assistant-views.ts';
import { printableLines } from '../../../engine/common/words.ts';
import { Fold } from '../../primitives/fold.tsx';
import { AgentTasksIn } from '../agents/agent-tasks.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { Card } from './card.tsx';
import { Message } from './message.tsx';
import { ResultPage } from './result-page.tsx';

const NEAR_THE_END = 24;

/** A conversation's messages. They stay scrolled to the end, until the user scrolls up or unfolds something. */
export function Thread({ view }: { view: ConversationView }): ReactNode {
  const { messages, cards, pages = [], writing, summary } = view;
  const [scroller, content] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const place = useRef({ following: true, top: 0 });
  const lastAsked = messages.findLast(({ role }) => role === 'user')?.id;
  const latest = messages.findLast(({ role }) => role !== 'note');

  // Each message of the user's brings the end back in sight.
  useEffect(() => {
    place.current.following = true;
    const observer = new ResizeObserver(
      () => place.current.following && scroller.current?.scrollTo({ top: scroller.current.scrollHeight }),
    );
    for (const { current } of [scroller, content]) if (current) observer.observe(current);
    return () => observer.disconnect();
  }, [lastAsked]);

  function scrolled({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: UIEvent): void {
    const { following, top } = place.current;
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
    place.current = { following: atEnd || (following && scrollTop >= top), top: scrollTop };
  }

  function pressed({ target }: SyntheticEvent): void {
    if (target instanceof Element && target.closest('[aria-expanded]')) place.current.following = false;
  }

  const calls = messages.flatMap((message) => message.calls);
  /** A page stands where it was last updated. */
  const madeBy = (call: CallView): ReactNode => {
    const [card, page] = [cards.find(({ id }) => id === call.card), pages.find(({ id }) => id === call.page)];
    if (card) return <Card card={card} cards={cards} />;
    return page && calls.findLast((each) => each.page === page.id) === call && <ResultPage page={page} />;
  };

  return (
    <div
      ref={scroller}
      className="thread"
      role="log"
      aria-label="Messages"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it.
      tabIndex={0}
      onScroll={scrolled}
      onClickCapture={pressed}
    >
      <div ref={content}>
        {summary && (
          <Fold title="The model now gets a summary of the older messages">
            <p className="lines muted">{printableLines(summary)}</p>
          </Fold>
        )}
        {messages.map((message) => (
          <Message
            key={message.id}
            message={message}
            underWay={writing !== null && message === latest}
            madeBy={madeBy}
          />
        ))}
        {writing && (
          <div aria-busy="true">
            <Markdown text={writing} />
          </div>
        )}
        <AgentTasksIn conversation={view.id} />
        {writing !== null && (
          <p className="working muted">
            <LoaderCircle className="spinning" />
            {writing ? 'Writing…' : 'Working…'}
          </p>
        )}
      </div>
    </div>
  );
}
