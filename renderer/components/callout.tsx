import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  tone: 'calm' | 'yellow' | 'red';
  children: ReactNode;
}

export function Callout({ tone, children }: Props): ReactNode {
  return (
    <div className={`callout ${tone}`} role="note">
      {tone === 'calm' ? <Info /> : <TriangleAlert />}
      <div>{children}</div>
    </div>
  );
}
