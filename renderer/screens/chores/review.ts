import { useState } from 'react';
import type { ChoreView } from '../../../engine/api/views.ts';

interface Marks {
  file: string | undefined;
  /** By path and not by id, so that an item stays unticked when the preview is made again. */
  unticked: ReadonlySet<string>;
  /** The user tried to switch the chore on, and was sent to its preview. */
  prompted: boolean;
}

/** What the user has done so far with the preview of the selected chore. */
export interface Review extends Omit<Marks, 'file'> {
  tick(path: string, ticked: boolean): void;
  prompt(chore: ChoreView): void;
  endPrompt(): void;
  /** Switching it on without the preview would accept a version unseen, or forget what was unticked. */
  isNeededFor(chore: ChoreView): boolean;
}

export function useReview(selected: string | undefined): Review {
  const [stored, setStored] = useState<Marks>();
  const marksOf = (file: string | undefined): Marks =>
    stored && stored.file === file ? stored : { file, unticked: new Set(), prompted: false };
  const marks = marksOf(selected);
  return {
    ...marks,
    tick(path, ticked) {
      const unticked = new Set(marks.unticked);
      if (ticked) unticked.delete(path);
      else unticked.add(path);
      setStored({ ...marks, unticked });
    },
    prompt: (chore) => setStored({ ...marksOf(chore.file), prompted: true }),
    endPrompt: () => setStored((latest) => latest && { ...latest, prompted: false }),
    isNeededFor: (chore) => chore.needsAcceptance || marksOf(chore.file).unticked.size > 0,
  };
}
