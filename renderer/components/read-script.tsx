import { type ReactNode, useRef, useState } from 'react';
import { printable, printableLines } from '../../engine/words.ts';
import { useAnswer } from '../data/calls.ts';
import { Button } from './button.tsx';
import { Loaded } from './loaded.tsx';

function Script({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useAnswer('chores.script', { id })}>
      {(text) => (
        <ol className="text-block script" aria-label="Lines of the script">
          {text
            .replace(/\r?\n$/, '')
            .split(/\r?\n/)
            .map((line, index) => (
              <li key={index}>{printableLines(line)}</li>
            ))}
        </ol>
      )}
    </Loaded>
  );
}

// The browser's own dialog, because Radix's adds a <style> element, which the content security policy forbids.
export function ReadScript({ id, name }: { id: string; name: string }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [open, setOpen] = useState(false);
  const title = `The script of ${printable(name)}`;

  function show(): void {
    setOpen(true);
    dialog.current?.showModal();
  }

  return (
    <>
      <Button look="link" onClick={show}>
        Read the script
      </Button>
      <dialog ref={dialog} aria-label={title} onClose={() => setOpen(false)}>
        <div className="title-row">
          <h2>{title}</h2>
          <Button onClick={() => dialog.current?.close()}>Close</Button>
        </div>
        {open && <Script id={id} />}
      </dialog>
    </>
  );
}
