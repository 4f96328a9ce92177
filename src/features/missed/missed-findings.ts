import { formatLocalDate } from '../../core/base/time.ts';
import { type Finding, skillCommand } from '../../core/domain/finding.ts';
import type { RequestTally } from '../../core/domain/missed-job.ts';
import type { MissedWork } from './find-missed.ts';
import { describeMissedUses, describeRepeatedJob } from './view/wording.ts';

/** Reports are files that get passed around, so they point to the prompts and do not quote them. */
function listEvidence({ examples }: RequestTally): string[] {
  const lines = examples.map(
    ({ at, session, project }) => `${formatLocalDate(at)}, session ${session}${project ? ` in ${project}` : ''}`,
  );
  return [...new Set(lines)];
}

export function missedFindings({ skills, jobs }: MissedWork): Finding[] {
  return [
    ...skills.map(
      ({ identity: { name, skill }, missed }): Finding => ({
        kind: 'missed',
        skill: name,
        path: skill?.path,
        identity: name,
        message: describeMissedUses(missed, skill !== null),
        action: skill && missed.phrases.length > 0 ? skillCommand('fix', name) : null,
        evidence: listEvidence(missed),
        uses: missed.prompts,
        count: missed.prompts,
        phrases: missed.phrases,
      }),
    ),
    ...jobs.map(
      (job): Finding => ({
        kind: 'repeated-job',
        identity: job.name,
        title: `You often ask for "${job.phrases[0] ?? job.name}", and no skill does it`,
        message: describeRepeatedJob(job),
        action: skillCommand('new', job.name.replace(/^.*:/, '')),
        evidence: listEvidence(job),
        uses: job.prompts,
        count: job.prompts,
        phrases: job.phrases,
      }),
    ),
  ];
}
