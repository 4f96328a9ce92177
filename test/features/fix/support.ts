import { loadRedactor } from '../../../src/core/redact/redact.ts';
import { resolveSkill } from '../../../src/engine/catalog/resolve-skill.ts';
import { catchUp } from '../../../src/engine/ingest/catch-up.ts';
import { openBudget } from '../../../src/engine/llm/budget.ts';
import { openModel } from '../../../src/engine/llm/model.ts';
import { openReplyCache } from '../../../src/engine/llm/reply-cache.ts';
import { applyFix, undoFix } from '../../../src/features/fix/apply-and-undo.ts';
import { prepareFix } from '../../../src/features/fix/propose.ts';
import { fixToJson } from '../../../src/features/fix/view/json.ts';
import { newProblemLibrary } from '../diagnose/problem-library.ts';

export const edit = (find: string, replace: string, file = '') => ({ label: 'why', file, find, replace });

/** The skill `jobs`, and a model that answers every problem with `model.edits`. It is priced as Sonnet. */
export async function newFixLibrary(body?: string) {
  const library = await newProblemLibrary(body);
  const { workspace } = library;
  const model = { edits: [] as object[], prompts: [] as any[] };
  const replies = openReplyCache(
    workspace,
    {
      ...openModel(workspace, { kind: 'claude', model: 'sonnet' }, openBudget(workspace)),
      async ask({ prompt }) {
        const given = JSON.parse(prompt);
        model.prompts.push(given);
        const fixes = given.problems.map(({ id }: any) => ({ problems: [id], reason: 'Because.', edits: model.edits }));
        return { ok: true, value: { fixes }, costUsd: 0 };
      },
    },
    'jobs',
  );
  const target = () => resolveSkill(workspace, 'jobs');
  const prepare = async (fresh = false) => {
    await catchUp(workspace);
    return prepareFix(workspace, await target(), replies, fresh);
  };
  const propose = async (fresh = false) => (await (await prepare(fresh)).finish()).proposal;
  return {
    ...{ ...library, model, prepare, propose },
    json: async (): Promise<any> => fixToJson(await propose(), await loadRedactor()),
    apply: async () => applyFix(workspace, await propose()),
    undo: async () => undoFix(workspace, await target()),
    text: () => library.home.read(library.file),
  };
}
