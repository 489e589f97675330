// `npm run eval -- url=ADDRESS model=NAME [set=working|aside] [SETTING=VALUE…]`. It spends a real model's tokens, so no other command runs it.

import { pair } from '../../engine/cli/arguments.ts';
import { count, joinWords, printable, shorten } from '../../engine/common/words.ts';
import { SETS } from './sets.ts';
import { trial } from './trial.ts';

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const { set = 'all', ...given } = Object.assign(
  {},
  ...process.argv
    .slice(2)
    .filter((word) => /^[^=]+=/.test(word))
    .map((word) => pair(word)),
);
if (!given.url || !given.model)
  refuse('Name a model: npm run eval -- url=http://localhost:11434/v1 model=NAME. Any key goes in AROMBA_API_KEY.');
if (!Object.hasOwn(SETS, set)) refuse(`set must be ${joinWords(Object.keys(SETS), 'or')}, not "${printable(set)}".`);
const settings = Object.fromEntries(Object.entries(given).map(([key, value]) => [`assistant.${key}`, value]));

const examples = SETS[set];
let [passed, spent] = [0, 0];
for (const example of examples) {
  const { fault, tokens, steps } = await trial(example, settings, process.env.AROMBA_API_KEY);
  passed += Number(!fault);
  spent += tokens;
  console.log(`${example.number}. ${fault ? 'FAILED' : 'passed'}: ${example.request}`);
  for (const line of fault ? [...steps, fault] : steps) console.log(`   ${printable(shorten(line, 400))}`);
}
console.log(`${given.model} passed ${passed} of ${examples.length}, with ${count(spent, 'token')}.`);
process.exitCode = passed === examples.length ? 0 : 1;
