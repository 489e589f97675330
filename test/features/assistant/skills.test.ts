import { expect, test } from 'vitest';
import { listSkills } from '../../../engine/features/assistant/skills/skills.ts';
import { describeHost } from '../../../engine/platform/host/host.ts';
import { makeHome } from '../../support/world.ts';

test.each([
  ["description: 'It''s quoted.'", "It's quoted."],
  ['description: "Says \\"hello\\"."', 'Says "hello".'],
  ['description: |-\n  Two\n  lines.', 'Two lines.'],
  ['description: Deploys: use it for a release.\nlicense: MIT', 'Deploys: use it for a release.'],
  ['Description: 2027', '2027'],
  ['name: none', 'The first line.'],
])('the front matter %j describes a skill', async (frontMatter, description) => {
  const home = makeHome();
  home.write(home.own('config/skills/one/SKILL.md'), `---\n${frontMatter}\n---\n# One\nThe first line.\n`);
  expect(await listSkills(await describeHost(home.env), 'general')).toMatchObject([{ name: 'one', description }]);
});
