import type { DemoSkill } from './skills.ts';

const BROKEN_COMMAND = 'gh pr checks --json name,conclusion,link';

/** A made-up skill with no suite. Its text gives a command that fails, and each run has to find its way round that. */
export const TROUBLED_SKILL: DemoSkill = {
  name: 'ci-status',
  description: 'Says why the checks on a pull request are red. Use when CI fails.',
  body: `List the checks:\n\n\`\`\`bash\n${BROKEN_COMMAND}\n\`\`\`\n\nRead the log of each that failed, and name the cause.\n`,
  usage: [17, 8, 3],
  run(session) {
    session
      .failedBash(BROKEN_COMMAND, 'Unknown JSON field: "conclusion"')
      .bash('gh pr checks --json name,state,link', '[{"name":"lint","state":"FAILURE"}]')
      .bash('gh run view --log-failed', 'src/cart.ts:4 unused import')
      .reply('The lint job fails on an unused import in src/cart.ts.');
  },
};
