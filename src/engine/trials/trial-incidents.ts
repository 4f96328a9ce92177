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
  const skill = { name, folder: null, text: splitFrontmatter(text ?? '').body };
  return { ...execution, incidents: findIncidents(execution, skill) };
}
