import fs from 'node:fs';
import path from 'node:path';

const CLAUDE = process.env.SKILL_HEALTH_TEST_CLAUDE ?? '.cache/claude/node_modules/.bin/claude';

/** A Vitest reporter that ends the run with plain lines: what was skipped, and the totals. */
export default class TestSummary {
  onTestRunEnd(modules, unhandledErrors) {
    const inState = (state) => modules.flatMap((module) => [...module.children.allTests(state)]);
    const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map(inState);
    // A file that does not load, or whose set-up throws, has no failed test to show for it.
    const suites = modules.flatMap((module) => [module, ...module.children.allSuites()]);
    let failures = failed.length + unhandledErrors.length + suites.filter((suite) => suite.errors().length > 0).length;

    for (const test of skipped) console.log(`Skipped: ${path.relative('', test.module.moduleId)} > ${test.fullName}`);
    if (skipped.length > 0 && !fs.existsSync(CLAUDE)) {
      console.log('The tests that drive the real Claude Code were skipped. To run them: npm run install-claude');
    }
    const endToEndPassed = passed.some((test) => test.module.moduleId.includes('/test/e2e/'));
    if (process.env.SKILL_HEALTH_TEST_REQUIRE_CLAUDE && !endToEndPassed) {
      console.log('This run requires the tests that drive the real Claude Code, and none in test/e2e passed.');
      failures ||= 1;
      process.exitCode = 1;
    }
    const needsPostgres = (test) => test.fullName.startsWith('with PostgreSQL');
    if (skipped.some(needsPostgres)) {
      console.log('The tests that start a PostgreSQL server were skipped. To run them: apt-get install postgresql');
    }
    if (
      process.env.SKILL_HEALTH_TEST_REQUIRE_POSTGRES &&
      (skipped.some(needsPostgres) || !passed.some(needsPostgres))
    ) {
      console.log('This run requires the tests that start a PostgreSQL server, and they did not run.');
      failures ||= 1;
      process.exitCode = 1;
    }
    if (skipped.some((test) => test.fullName.startsWith('with PowerShell'))) {
      console.log(
        'The tests that run PowerShell were skipped. To run them, put pwsh on PATH or in SKILL_HEALTH_TEST_PWSH.',
      );
    }
    console.log(`${passed.length} passed, ${failures} failed, ${skipped.length} skipped`);
  }
}
