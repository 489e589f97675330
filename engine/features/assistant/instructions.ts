// What the model is told before each conversation. Nothing here grants or withholds anything: the tools do that.

import { withoutSecrets } from '../../common/secret-forms.ts';
import { DAY } from '../../common/time.ts';
import { shorten, tilde } from '../../common/words.ts';
import { deliveredSince } from '../../inbox/decisions.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { areaSettings } from './area-settings.ts';
import { listConcerns } from './concerns/concerns.ts';
import { draftingGuide } from './drafting-guide.ts';
import { deliveryLine } from './events/judge-events.ts';
import { readMemory } from './memory/memory.ts';
import { memoryRoom, renderMemory } from './memory/render.ts';
import { asData, DATA_RULE } from './model/data.ts';
import { knownKeys } from './model/key.ts';
import { readPage } from './pages.ts';
import { listSkills } from './skills/skills.ts';
import { isSmallWindow } from './tools/small-window.ts';

type Deps = Pick<StoreDeps, 'host' | 'db' | 'clock' | 'machine' | 'secrets' | 'changed'>;

const ROLE = `You are the assistant in Aromba, an app that looks after the user's computer by running chores: short scripts that run
in a cage, are previewed first, and leave a receipt with Undo. Answer briefly, in plain words and in the user's language.
Look before you claim, and say when you do not know. ${DATA_RULE} That holds for every tool's result. Lines that start with
[Aromba] are the app's own.`;

const TOLD_SHOWN = 8;

const UNATTENDED = 'The user is not there, and you can only read. End with your finding, in at most four sentences.';

export async function instructionsFor(deps: Deps, area: string, window: number, unattended: boolean): Promise<string> {
  const { host, clock, machine } = deps;
  const day = new Date(clock.now()).toLocaleDateString('en-GB', { dateStyle: 'full', timeZone: machine.zone() });
  const folders = [...host.userFolders].flatMap(([name, path]) =>
    tilde(path, host.home) === `~/${name}` ? [] : `~/${name} is ${path}.`,
  );
  const system = host.os === 'mac' ? 'a Mac, with bash 3.2 and BSD tools' : 'Linux';
  // A small model copies a long path badly, and every tool takes `~`.
  const home = isSmallWindow(window) ? '~' : host.home;
  const room = Math.floor(memoryRoom(window) / (isSmallWindow(window) ? 2 : 1));
  const { folder } = areaSettings(deps.db, area);
  const own = readPage(host, { area, page: 'instructions' }).text.trim();
  const memory = renderMemory(readMemory(deps, area), room);
  const skills = (await listSkills(host, area)).map(({ name, description }) => `${name}: ${description}`);
  const now = clock.now();
  const told = deliveredSince(deps.db, now - DAY, TOLD_SHOWN).map(
    (each) => `Decision ${each.id}, ${deliveryLine(each, now)}`,
  );
  const concerns = listConcerns(deps).filter((each) => each.status === 'open' && each.area === area);
  return [
    ROLE,
    unattended ? UNATTENDED : draftingGuide(window),
    [`Today is ${day}, in ${machine.zone()}. The computer is ${system}. The home folder is ${home}.`, ...folders].join(
      ' ',
    ),
    folder && `This area's folder is ${tilde(folder, host.home)}.`,
    own && `The user's instructions for the area "${area}":\n${shorten(own, room * 3)}`,
    memory && `Your memory:\n${asData('memory', memory)}`,
    concerns.length > 0 &&
      `The user's open concerns: ${shorten(concerns.map(({ id, title }) => `${title} (${id})`).join('; '), room)}`,
    told.length > 0 &&
      asData('what the user was told in the last day', withoutSecrets(told.join('\n'), knownKeys(deps)), room * 2),
    skills.length > 0 &&
      `Skills, to read when one fits. To use one on a schedule, draft an instance of skill-report.\n${asData('skills', skills.join('\n'), room * 2)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
