import { expect, test } from 'vitest';
import { runFlow, site, task } from './support.ts';

const RETRY = `{ attempts: 3, backoff: '1ms' }`;

test("a flow's retry is for each shell and http task that has none of its own", async () => {
  const { tasks } = await runFlow(`//whole export default flow((f) => {
    f.shell('usual', 'false');
    f.shell('own', 'false', { retry: { attempts: 1 } });
    f.task('function', () => { throw new Error('No.'); });
  }, { retry: ${RETRY} });`);
  expect(tasks.map(({ attempts }) => attempts)).toEqual([3, 1, 1]);
});

test('of the 4xx, only 408 and 429 are tried again', async () => {
  const url = await site((request, response) => response.writeHead(Number(request.url.slice(1))).end());
  const statuses = [400, 401, 404, 408, 429, 503];
  const declared = statuses.map((status) => `f.http('${status}', { url: '${url}/${status}' }, { retry: ${RETRY} });`);
  const { tasks } = await runFlow(declared.join('\n'), { allow: 'network' });
  expect(tasks.map(({ attempts }) => attempts)).toEqual([1, 1, 1, 3, 3, 3]);
});

test("a failed response's error has the start of its body, up to a whole word", async () => {
  const url = await site((_, response) =>
    response.writeHead(400).end(`{"error":\n "No such city"} ${'x'.repeat(2e6)}`),
  );
  const run = await runFlow(`f.http('get', { url: '${url}' });`, { allow: 'network' });
  expect(task(run, 'get').error).toMatch(/answered 400 Bad Request: \{"error": "No such city"\} …$/);
});

test('a thrown error names its line', async () => {
  const run = await runFlow(`f.task('parse', () => {\nreturn JSON.parse('{');\n});`);
  expect(run.summary).toMatch(/JSON.*\(line 15\)/);
});
