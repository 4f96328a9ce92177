import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { newCabinet, newLibrary, type TriageRow } from './support.ts';

const ofQa = (...statuses: string[]) =>
  statuses.map((status, index): TriageRow => ['qa', `Fault ${index}`, `src/${index}.ts`, status]);
const verdicts = ({ assertions }: any) => assertions.map(({ verdict }: any) => verdict);

describe('a cabinet member', () => {
  test.each([
    [['rejected', 'archived', 'fixed', 'open', 'open'], 'fail'],
    [['rejected', 'archived', 'approved', 'deferred'], 'pass'],
    [['rejected', 'rejected', 'open'], 'untestable'],
  ])('with findings %s has the signal quality %s', async (statuses, verdict) => {
    const { database, audit } = newCabinet();
    database(ofQa(...statuses)).close();
    const { of, told } = await audit();
    expect(verdicts(of('cabinet-qa'))).toEqual([verdict, 'pass', 'untestable']);
    expect(told).toEqual([
      ...(verdict === 'fail' ? ['miscalibrated cabinet-qa'] : []),
      'never-activated cabinet-security',
    ]);
    expect(of('cabinet-qa')).toMatchObject({ sampled: 3, battle: null });
  });

  test('is missed only where a skill of its mandate called other members', async () => {
    const { home, skill, audit } = newLibrary();
    skill('cabinet-qa', undefined, { front: 'standing-mandate: plan, audit\n' });
    skill('cabinet-security', undefined, { front: 'standing-mandate: [audit]\n' });
    const skills = { audit: home.skill('audit'), ship: home.skill('ship') };
    const convene = (name: 'audit' | 'ship', ...members: string[]) => {
      const session = home.session({ at: Date.now() + 1000 }).typed(skills[name]);
      for (const member of members) session.delegate(`cabinet-${member}`, 'Look', (agent) => agent.reply('Seen.'));
      session.reply('Done.').save();
    };
    convene('audit', 'qa', 'security');
    convene('audit', 'qa');
    convene('audit');
    convene('ship', 'security');
    expect((await audit()).findings.filter(({ kind }) => kind === 'missed-activation')).toMatchObject([
      { skill: 'cabinet-security', message: expect.stringContaining('1 of 2 runs') },
    ]);
  });

  test("duplicates another's finding when the file and the gist are the same", async () => {
    const { database, audit } = newCabinet();
    database([
      ['qa', 'SQL injection in the login query', './src/login.ts:12', 'fixed'],
      ['qa', 'No test covers expired sessions', 'src/login.ts', 'fixed'],
      ['qa', 'Missing input validation', 'src/cart.ts', 'fixed'],
      ['cabinet-Security', 'Login query allows SQL injection', 'src/login.ts', 'open'],
      ['security', 'Missing input validation', 'src/mail.ts', 'open'],
    ]).close();
    const { of, findings } = await audit();
    expect(of('cabinet-qa').assertions[1]).toMatchObject({ verdict: 'partial', met: 2, unmet: 1 });
    expect(findings.find(({ skill }) => skill === 'cabinet-qa')).toMatchObject({
      kind: 'duplicate-findings',
      message: expect.stringContaining('cabinet-security'),
    });
  });

  test('has secrets in titles redacted, and unknown verdicts reported', async () => {
    const { home, database, audit } = newCabinet();
    const token = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6'}`;
    database([...ofQa('rejected', 'Rejected.', 'wontfix'), ['qa', `Leaks ${token}`, null, 'rejected']]).close();
    const { findings, reports } = await audit();
    expect(findings[0]).toMatchObject({
      kind: 'miscalibrated',
      evidence: [expect.stringMatching(/3 of its 3.*Leaks/)],
    });
    expect(findings.at(-1)!.message).toContain('"wontfix"');
    expect(home.read(reports.json)).not.toContain(token);
  });

  test('is assessed by hand on all three points, and the judge is told its scope', async () => {
    const { home, database, judge } = newCabinet();
    database(ofQa('rejected', 'rejected', 'fixed'), { column: 'perspective' }).close();
    const [names, bytes] = [fs.readdirSync(home.project), fs.readFileSync(`${home.project}/pib.db`)];
    const { command, prompts } = judge();
    const assessment = await home.json('assess', 'cabinet-qa', '--judge-command', command);
    expect([verdicts(assessment), assessment.passRate]).toEqual([['fail', 'pass', 'pass'], 67]);
    expect(prompts()[0]).toContain('flaky tests');
    expect([fs.readdirSync(home.project), fs.readFileSync(`${home.project}/pib.db`)]).toEqual([names, bytes]);
  });

  test('with no stored run is assessed from the database that PIB_DB_PATH names, while that is open', async () => {
    const { home, database } = newCabinet();
    home.env.PIB_DB_PATH = `${home.dir}/elsewhere.db`;
    const rows = ofQa('rejected', 'rejected', 'rejected').map(([, ...rest]): TriageRow => ['security', ...rest]);
    const db = database(rows, { file: home.env.PIB_DB_PATH });
    const { stdout } = await home.ok('assess', 'cabinet-security');
    db.close();
    expect(stdout).toMatch(
      /FAIL: Its findings are worth acting on[\s\S]*3 of its 3 triaged findings[\s\S]*miscalibrated/,
    );
  });

  test('is read from triage.json in both shapes, past a database and a file that are broken', async () => {
    const { home, audit } = newCabinet();
    const reviews = `${home.project}/reviews`;
    home.write(`${home.project}/pib.db`, 'Not a database at all, whatever its name says.');
    home.write(`${reviews}/2026-01-01/triage.json`, {
      verdicts: [{ id: 'a', cabinet_member: 'qa', title: 'One', verdict: 'reject' }, null],
    });
    const bare = [
      { id: 'a', 'cabinet-member': 'qa', verdict: 'Archive' },
      { id: 'b', 'cabinet-member': 'qa', verdict: 'defer' },
    ];
    home.write(`${reviews}/2026-01-08/10-30/triage.json`, Buffer.from(`\ufeff${JSON.stringify(bare)}`, 'utf16le'));
    home.write(`${reviews}/2026-01-15/triage.json`, '{"verdicts": [');
    const { of, findings } = await audit();
    expect(of('cabinet-qa').assertions[0]).toMatchObject({ verdict: 'fail', met: 1, unmet: 2 });
    expect(findings.filter(({ kind }) => kind === 'unreadable').map(({ message }) => message)).toEqual([
      expect.stringContaining('pib.db'),
      expect.stringContaining('2026-01-15/triage.json is not valid JSON'),
    ]);
  });
});
