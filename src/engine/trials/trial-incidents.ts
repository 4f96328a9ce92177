import { trialSkillFolder } from '../../agents/claude/headless/trial-plugin.ts';
import type { Execution } from '../../core/domain/execution.ts';
import { type Assertion, checksIncidents } from '../../core/domain/suite.ts';
import type { Contender } from '../../core/domain/trial.ts';
import { splitFrontmatter } from '../../core/text/frontmatter.ts';
import { findIncidents } from '../incidents/find-incidents.ts';

/** A trial's execution with its incidents, if one of the assertions asks about them. */
export function withTrialIncidents(
  execution: Execution,
  { name, text }: Contender,
  assertions: readonly Assertion[],
): Execution {
  if (!assertions.some(checksIncidents)) return execution;
  // Only the end of the folder's path is compared, so the scratch folder need not be known.
  const skill = { name, folder: trialSkillFolder(''), text: splitFrontmatter(text ?? '').body };
  return { ...execution, incidents: findIncidents(execution, skill) };
}
