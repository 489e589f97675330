/** Matches an npm package whether or not it resolves. */
const npmPackages = (names) => `(^|node_modules/)(@types/)?(${names.join('|')})(/|$)`;

const SHARED_WITH_RENDERER =
  '^engine/(words|time|api/client|api/facts|api/item-page|flow/words|assistant/limits)\\.ts$';

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    {
      name: 'engine-stands-alone',
      comment: 'The engine also runs with no window, so it knows nothing of one, not even its types.',
      severity: 'error',
      from: { path: '^engine/' },
      to: { path: ['^(electron|renderer)/', npmPackages(['electron', 'react', 'react-dom'])] },
    },
    {
      name: 'renderer-has-no-node',
      comment: 'The page is sandboxed, and that goes for the engine files that it shares too.',
      severity: 'error',
      from: { path: ['^renderer/', SHARED_WITH_RENDERER] },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'renderer-uses-the-api',
      comment: 'The page reaches the engine through its API. Types, words, times and facts about a run may be shared.',
      severity: 'error',
      from: { path: '^renderer/' },
      to: { path: '^engine/', pathNot: SHARED_WITH_RENDERER, dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'the-assistant-has-no-authority',
      comment: 'A tool can only propose. What acts on a card, or on any other word of the user, is out of its reach.',
      severity: 'error',
      from: { path: '^engine/assistant/(tools/|answer)' },
      to: {
        path: '^engine/(assistant/(accept|chat)|api/(calls|assistant-calls|dispatch)|gate/(approvals|trust|consent)|library/library|run/request|settings)\\.ts$',
      },
    },
    {
      name: 'no-runtime-cycles',
      comment: 'In a cycle, the order of loading decides what is defined.',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
  },
};
