import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** What is inside is neither drawn nor fetched until it is opened. */
export function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <div className="fold">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="chevron" />
        {title}
      </button>
      {open && children}
    </div>
  );
}
