import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { resolveSkill } from '../../../src/engine/catalog/resolve-skill.ts';
import { describeDecline } from '../../../src/features/assess/view/decline.ts';
import { chooseDeclineContenders } from '../../../src/features/battle/decline/contenders.ts';
import { newVersionedSkill } from '../../engine/catalog/versions/support.ts';
import { kindsOf } from './support.ts';

type Library = Awaited<ReturnType<typeof newVersionedSkill>>;

/** Six good runs, the change, and six bad ones. The change may return the skill as it then is. */
async function declineAfter(change: (library: Library) => unknown) {
  const library = await newVersionedSkill();
  library.edit('references/format.md', 'Start with a title.\nRound to cents.\n');
  library.edit('scripts/sum.sh', 'echo 1');
  fs.chmodSync(`${library.skill.folder}/scripts/sum.sh`, 0o755);
  library.ran('++++++');
  await library.sync();
  library.ran('------', (change(library) as Library['skill'] | undefined) ?? library.skill);
  const assessment = await library.assess();
  return {
    ...library,
    assessment,
    message: assessment.findings.find(({ kind }) => kind === 'confirmed-decline')?.message,
  };
}

const editFormat = ({ edit }: Library) => edit('references/format.md', 'Start with a title.\nKeep it short.\n');

function rewrite({ home, stamp }: Library, parts: { body?: string; description?: string }) {
  const skill = home.skill('round', parts);
  stamp(skill.file);
  return skill;
}

describe('a decline', () => {
  test('quotes the changed lines of a reference file', async () => {
    expect((await declineAfter(editFormat)).message).toContain(
      'references/format.md lost "Round to cents." and gained "Keep it short."',
    );
  });

  test('quotes the changed lines of the body', async () => {
    const { message } = await declineAfter((library) => rewrite(library, { body: 'Guess.' }));
    expect(message).toContain('SKILL.md lost "Steps for round." and gained "Guess."');
  });

  test('quotes a changed description', async () => {
    const { message } = await declineAfter((library) => rewrite(library, { description: 'For anything.' }));
    expect(message).toContain('gained "description: For anything."');
  });

  test('quotes the part of a long line that changed', async () => {
    const { edit, ran, assess } = await newVersionedSkill();
    edit('format.md', `${'Some words. '.repeat(30)}Always round.`);
    ran('++++++');
    await assess();
    edit('format.md', `${'Some words. '.repeat(30)}Never round.`);
    ran('------');
    expect((await assess()).declines[0]?.edits[0]?.added).toEqual([expect.stringMatching(/^….*Never round\.$/)]);
  });

  test('names a removed script', async () => {
    const { message } = await declineAfter(({ skill, stamp }) => {
      fs.rmSync(`${skill.folder}/scripts/sum.sh`);
      stamp(`${skill.folder}/scripts`);
    });
    expect(message).toContain('scripts/sum.sh removed');
  });

  test('names a file that was modified then, though it had never been seen before', async () => {
    const { edit, ran, assess } = await newVersionedSkill();
    edit('other.md', 'Old');
    ran('++++++');
    edit('format.md', 'Keep it short.');
    ran('------');
    expect((await assess()).declines[0]?.modifiedFiles).toEqual(['format.md']);
  });

  test('quotes no line in the log, where the model could read it again', async () => {
    const { assessment } = await declineAfter(editFormat);
    expect(describeDecline(assessment.declines[0]!, { showPaths: false })).toContain('(references/format.md edited)');
  });

  test('is fought against the earlier files', async () => {
    const { workspace, assessment } = await declineAfter(editFormat);
    const { skill } = await resolveSkill(workspace, 'round');
    const contenders = chooseDeclineContenders(workspace.store, skill!, [], {
      lastHealthy: assessment.lastHealthyRevision,
      project: null,
    });
    const lastLines = contenders.map(({ files }) =>
      atob(files[0]?.base64 ?? '')
        .trim()
        .split('\n')
        .at(-1),
    );
    expect(lastLines).toEqual(['Keep it short.', 'Round to cents.', '']);
  });
});

describe('a skill that rewrites its notes in every run', () => {
  async function declineAfterBodyEdit() {
    const library = await newVersionedSkill();
    let skill = library.skill;
    for (const [index, run] of [...'++++----'].entries()) {
      if (index === 4) skill = rewrite(library, { body: 'Guess.' });
      library.edit('notes.md', `Run ${index}`);
      library.ran(run, skill);
      await library.sync();
    }
    return library.assess();
  }

  test('has its decline put down to the edit of its body', async () => {
    expect((await declineAfterBodyEdit()).declines[0]?.edits[0]).toMatchObject({ path: 'SKILL.md', added: ['Guess.'] });
  });

  test('is sampled on its latest body', async () => {
    expect((await declineAfterBodyEdit()).sampled).toBe(4);
  });

  test('still has a last healthy revision', async () => {
    expect((await declineAfterBodyEdit()).lastHealthyRevision).toMatch(/\.4$/);
  });
});

describe('an assertion that has never held', () => {
  test('is failing from the start, across edits', async () => {
    const library = await newVersionedSkill();
    library.ran('---');
    library.ran('---', rewrite(library, { body: 'Try again.' }));
    const assessment = await library.assess();
    expect(kindsOf(assessment)).not.toContain('confirmed-decline');
    expect(assessment.findings[0]).toMatchObject({
      kind: 'failing-from-start',
      message: expect.stringContaining('failing from the start: it has held in 0 of 6 runs'),
    });
  });

  test.each(['+', '++', '+++++'])('raises no alarm once an edit makes it hold: %s', async (runs) => {
    const library = await newVersionedSkill();
    library.ran('--------');
    library.ran(runs, rewrite(library, { body: 'Round it.' }));
    expect(await library.assess()).toMatchObject({ alarm: 'none', declines: [] });
  });

  test('can still decline after that', async () => {
    const library = await newVersionedSkill();
    library.ran('--------');
    library.ran('++++', rewrite(library, { body: 'Round it.' }));
    library.ran('-----', rewrite(library, { body: 'Guess.' }));
    expect((await library.assess()).declines).toMatchObject([
      { fromStart: false, before: { met: 4, graded: 4 }, since: { met: 0, graded: 5 } },
    ]);
  });
});
