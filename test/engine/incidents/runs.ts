import { describeOutcome } from '../../../src/agents/claude/transcript/tool-result.ts';
import type { Json } from '../../../src/core/base/json.ts';
import type { Execution, RunStep } from '../../../src/core/domain/execution.ts';
import type { Incident } from '../../../src/core/domain/incident.ts';
import type { RunSkill } from '../../../src/engine/incidents/detector.ts';
import { findIncidents } from '../../../src/engine/incidents/find-incidents.ts';
import { run } from '../grade/runs.ts';

export const FOLDER = '/home/ana/.claude/skills/ship';

export function call(name: string, input: Json, output: string = 'ok', failed: boolean = false): RunStep {
  return { kind: 'tool', name, input, ...describeOutcome(name, { output, failed, record: {} }) };
}

export const ran = (command: string, output: string = 'ok'): RunStep => call('Bash', { command }, output);
export const failed = (command: string, output: string, code: number = 1, tool: string = 'Bash'): RunStep =>
  call(tool, { command }, `Exit code ${code}\n${output}`, true);
export const edit = (path: string): RunStep => call('Edit', { file_path: path });
export const say = (text: string): RunStep => ({ kind: 'say', text });
export const user = (text: string): RunStep => ({ kind: 'user', text });
export const midRun = (text: string): RunStep => ({ kind: 'user', text, midRun: true });
export const ESC: RunStep = { kind: 'event', event: 'interrupt', text: '' };
export const refused = (name: string, input: Json, reason: string = ''): RunStep => ({
  ...{ kind: 'tool', name, input, output: '', failed: true },
  blocked: { by: 'user', reason },
});
export const block = (code: string, language: string = 'bash'): string =>
  `Run:\n\n\`\`\`${language}\n${code}\n\`\`\`\n`;

type Extras = Partial<Execution> & { readonly nextReply?: string; readonly skill?: Partial<RunSkill> };

export function incidentsOf(text: string, steps: readonly RunStep[], { skill, ...rest }: Extras = {}): Incident[] {
  return findIncidents(run([...steps], rest), { name: 'ship', folder: FOLDER, text, ...skill });
}

/** The causes of the run's trouble. */
export const troubleOf = (...args: Parameters<typeof incidentsOf>): string[] =>
  incidentsOf(...args).flatMap(({ trouble, cause }) => (trouble ? cause : []));

export type Scenario = [name: string, text: string, steps: RunStep[]];
export type TroubleScenario = [...Scenario, cause: string];
