import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useAction, useAnswer } from '../../data/calls.ts';
import { cageFaults, useDoctor } from '../../data/machine.ts';
import { useStatus } from '../../data/status.ts';
import { Button } from '../../primitives/button.tsx';
import { Loaded } from '../../primitives/loaded.tsx';
import { openScreen, useVisit } from '../../routing/navigation.ts';
import { chosenInWords } from '../../wording/today.ts';
import { Suggestions } from '../today/suggestions.tsx';
import { Waiting } from '../today/waiting.tsx';
import { CleanChoice } from './clean-choice.tsx';
import { CleanResult } from './clean-result.tsx';
import { FolderAccess, useAccess } from './folder-access.tsx';
import { Foot, StepButton } from './foot.tsx';
import { FromHereOn } from './from-here-on.tsx';
import { useCleaning } from './use-cleaning.ts';
import { Watching } from './watching.tsx';

const STEPS = ['Welcome to Aromba', 'From here on', 'Your first clean-up'];
const [FINDING, EXPLAINING, CLEANING] = [0, 1, 2];

/** Takes Today's place until the user has finished or skipped it. It has steps, so that a long list hides no offer. */
export function Welcome({ approval }: { approval?: string }): ReactNode {
  const { os } = useStatus();
  const chores = useAnswer('chores.list', {});
  const access = useAccess();
  const mayLook = os !== 'mac' || access.data !== undefined;
  const doctor = useDoctor(mayLook);
  const canScan = mayLook && cageFaults(doctor.data).length === 0;
  const finish = useAction('welcome.done');
  const cleaning = useCleaning();
  const [step, setStep] = useState(cleaning.state ? CLEANING : FINDING);
  // The first step has the approvals, so a link to one turns back to it.
  const { key: visit } = useVisit();
  useEffect(() => {
    if (approval !== undefined) setStep(FINDING);
  }, [approval, visit]);
  const page = useRef<HTMLDivElement>(null);
  const all = chores.data ?? [];
  // What the assistant or an agent has changed belongs to no chore.
  const { lastRun: latest } = useStatus();
  const untouched =
    !latest?.totals.undoable &&
    all.every(({ verb, lastRun }) => verb === 'watch' || !lastRun || lastRun.outcome === 'awaiting-approval');
  // Where Aromba cannot look, there is nothing to clean.
  const last = canScan || cleaning.state ? CLEANING : EXPLAINING;
  const shown = Math.min(step, last);

  /** The button that was pressed goes with what is on the page. */
  function startFromTop(): void {
    const main = page.current?.closest('main');
    main?.focus();
    main?.scrollTo(0, 0);
  }

  function turnTo(next: number): void {
    setStep(next);
    startFromTop();
  }

  function clean(previews: number[]): void {
    cleaning.start(previews);
    startFromTop();
  }

  function lookAgain(): void {
    cleaning.reset();
    startFromTop();
  }

  function leave(): void {
    // The button goes with this page, so the focus must move on first.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (!finish.isPending) finish.mutate({});
    openScreen('Today');
  }

  const leads = [
    <>
      It tidies and watches this computer, and shows you first.{' '}
      {untouched && <strong className="unchanged">Nothing has been changed.</strong>}
    </>,
    `When you close this window, Aromba stays in the ${os === 'mac' ? 'menu bar' : 'tray'}.`,
    'Caches are deleted. Your own files are only moved, and Undo brings them back.',
  ];
  const isCleaning = cleaning.state?.status === 'pending';
  const foot = (
    <Foot words={`Step ${shown + 1} of ${last + 1} · ${chosenInWords(all)}`} error={finish.error}>
      {shown === EXPLAINING && <StepButton onClick={() => turnTo(FINDING)}>Back</StepButton>}
      {shown === CLEANING && !isCleaning && <StepButton onClick={lookAgain}>Look again</StepButton>}
      {shown < last ? (
        <StepButton look={mayLook ? 'accent' : 'plain'} onClick={() => turnTo(shown + 1)}>
          Next
        </StepButton>
      ) : (
        <StepButton look="accent" busy={finish.isPending || isCleaning} onClick={leave}>
          Start using Aromba
        </StepButton>
      )}
    </Foot>
  );
  const isChoosing = shown === CLEANING && !cleaning.state;

  return (
    <div ref={page} className="page welcome">
      <header>
        <div className="with-link">
          <h1>{STEPS[shown]}</h1>
          {shown === FINDING && (
            <Button look="link" busy={finish.isPending} onClick={leave}>
              Skip
            </Button>
          )}
        </div>
        <p className="muted">{leads[shown]}</p>
      </header>
      {shown === FINDING && (
        <>
          <Waiting chores={all} doctor={doctor} approval={approval} />
          {os === 'mac' && <FolderAccess access={access} />}
          {canScan && <Loaded query={chores}>{() => <Suggestions chores={all} />}</Loaded>}
          <Watching />
        </>
      )}
      {shown === EXPLAINING && <FromHereOn />}
      {shown === CLEANING && cleaning.state && <CleanResult state={cleaning.state} />}
      {isChoosing ? (
        <CleanChoice
          chores={all}
          error={finish.error}
          onBack={() => turnTo(EXPLAINING)}
          onLeave={leave}
          onClean={clean}
        />
      ) : (
        foot
      )}
    </div>
  );
}
