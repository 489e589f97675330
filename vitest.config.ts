import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Processes, not threads: tests change the environment, send signals and load a native module.
    pool: 'forks',
    maxWorkers: 2,
    // Each of the engine's worker threads would otherwise compile the TypeScript source afresh.
    env: { NODE_COMPILE_CACHE: `${import.meta.dirname}/node_modules/.cache/compiled` },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
