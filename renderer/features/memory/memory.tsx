import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { printable } from '../../../engine/common/words.ts';
import { Button } from '../../primitives/button.tsx';
import { rescueFocus } from '../../primitives/focus.ts';
import { PAGES } from '../../wording/assistant.ts';
import { AreaForm } from './area-form.tsx';
import { PageEditor } from './page-editor.tsx';
import { Skills } from './skills.tsx';
import { Versions } from './versions.tsx';

const PARTS = ['instructions', 'user', 'knowledge', 'state', 'Versions', 'Skills', 'Folder and model'] as const;

export function Memory({ area, onClose }: { area: string; onClose(): void }): ReactNode {
  const [part, setPart] = useState<(typeof PARTS)[number]>('instructions');
  return (
    <div className="editor memory">
      <header ref={rescueFocus} className="editor-head">
        <Button
          className="button icon"
          aria-label="Back to the conversations"
          title="Back to the conversations"
          onClick={onClose}
        >
          <ArrowLeft />
        </Button>
        <h1>Memory</h1>
        <span className="muted">Area: {printable(area)}</span>
      </header>
      <div className="ranges">
        {PARTS.map((each) => (
          <button key={each} type="button" aria-pressed={each === part} onClick={() => setPart(each)}>
            {each === 'Versions' || each === 'Skills' || each === 'Folder and model' ? each : PAGES[each].title}
          </button>
        ))}
      </div>
      {part === 'Versions' ? (
        <Versions area={area} />
      ) : part === 'Folder and model' ? (
        <AreaForm area={area} />
      ) : part === 'Skills' ? (
        <Skills area={area} />
      ) : (
        <PageEditor area={area} page={part} />
      )}
    </div>
  );
}
