import fs from 'node:fs';
import path from 'node:path';
import type { TranscriptWriter } from '../../../src/agents/claude/transcript/writer.ts';
import type { RunSpan } from '../../../src/core/domain/execution.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { loadExecution } from '../../../src/engine/store/executions.ts';
import { listInvocations } from '../../../src/engine/store/invocations.ts';
import type { Workspace } from '../../../src/engine/store/workspace.ts';
import { type Home, newHome } from '../../support/home.ts';

export const tidy = { name: 'tidy', body: 'Sort the list.\n', folder: '/elsewhere/skills/tidy' };
export const ship = { name: 'ship', body: 'Ship it.\n', folder: '/elsewhere/skills/ship' };

/** A home, and ways to read what is new in it and look at the result, oldest first. */
export async function newHistory(home: Home = newHome()) {
  const workspace = await home.workspace();
  const invocations = async () => {
    await catchUp(workspace);
    return listInvocations(workspace.store).reverse();
  };
  return {
    home,
    workspace,
    invocations,
    uses: async () => (await invocations()).map(({ skill, route }) => `${skill} ${route}`),
    executions: async (turns: RunSpan = 1) =>
      (await invocations()).map(({ id }) => loadExecution(workspace.store, id, { turns, now: Date.now() })!),
    /** Appends lines to the telemetry. */
    log(...lines: object[]) {
      fs.mkdirSync(path.dirname(home.paths.telemetry), { recursive: true });
      const text = lines.map((line) => `${JSON.stringify({ ts: new Date(), event: 'skill-invoke', ...line })}\n`);
      fs.appendFileSync(home.paths.telemetry, text.join(''));
    },
  };
}

/** The runs in one made-up session, oldest first. */
export async function runsIn(
  write: (session: TranscriptWriter) => TranscriptWriter,
  { turns = 1, version }: { turns?: RunSpan; version?: string } = {},
): Promise<any[]> {
  const { home, executions } = await newHistory();
  write(home.session(version === undefined ? {} : { version })).save();
  return executions(turns);
}

export const notification = (task: string, result: string): string =>
  `<task-notification>\n<task-id>${task}</task-id>\n<summary>Agent finished</summary>\n<result>${result}</result>\n</task-notification>`;

export const stepsOf = (execution: any): string[] =>
  execution.steps.map(
    (step: any) => `${step.agent ? `${step.agent}: ` : ''}${step.text ?? step.input.command ?? step.name}`,
  );

/** Every row that reading history makes, without the stamps and offsets that tell how it was read. */
export function rowsOf({ store }: Workspace) {
  const tables = ['attempts', 'sightings', 'turns', 'links', 'hook_lines', 'sessions', 'offers'];
  return tables.map((table) =>
    store
      .statement<any>(`select * from ${table} order by 1, 2, 3`)
      .all()
      .map(({ stamp, content, ...row }) => ({ ...row, content: content?.toString('base64') })),
  );
}
