import type { Finding } from '../../../core/domain/finding.ts';
import type { SkillIndex } from '../../../engine/catalog/identity/types.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import type { LintReport } from '../../lint/diagnostics.ts';
import { lintInstalled } from '../../lint/lint-installed.ts';
import { findMissedWork } from '../../missed/find-missed.ts';
import { missedFindings } from '../../missed/missed-findings.ts';

/** It is plain data, so that a worker thread can send it. */
export interface SkillChecks {
  readonly linted: LintReport;
  readonly missed: readonly Finding[];
}

/** The parts of an audit that need no assessment and store nothing: lint, and the search for missed work. */
export async function checkSkills({ paths, store }: Workspace, index: SkillIndex): Promise<SkillChecks> {
  return { linted: await lintInstalled(paths, index.installed), missed: missedFindings(findMissedWork(store, index)) };
}
