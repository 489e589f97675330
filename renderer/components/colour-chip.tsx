import type { ReactNode } from 'react';
import type { Colour } from '../../engine/chore/fields.ts';

const WORDS: Record<Colour, string> = { green: 'Runs by itself', yellow: 'Can be undone', red: 'Asks first' };

export function ColourChip({ colour }: { colour: Colour }): ReactNode {
  return <span className={`chip ${colour}`}>{WORDS[colour]}</span>;
}
