// Every third request is set aside. Instructions and tools are improved on the others only, so add a request at the end.

import { CASES } from './cases.ts';
import { FORM_CASES } from './form-cases.ts';

const all = [...CASES, ...FORM_CASES].map((example, at) => ({ ...example, number: at + 1 }));

export const SETS = {
  all,
  working: all.filter(({ number }) => number % 3 !== 0),
  aside: all.filter(({ number }) => number % 3 === 0),
};
