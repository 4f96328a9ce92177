import fs from 'node:fs';
import { resolveContenders } from '../../../../src/engine/catalog/contenders.ts';
import { resolveSkill } from '../../../../src/engine/catalog/resolve-skill.ts';
import { catchUp } from '../../../../src/engine/ingest/catch-up.ts';
import { listInvocations } from '../../../../src/engine/store/invocations.ts';
import { diffSkill } from '../../../../src/features/history/diff-skill.ts';
import { newLibrary } from '../../../features/assess/support.ts';

/** The skill `round`, with ways to change its folder between its made-up runs. */
export async function newVersionedSkill(config?: object) {
  const library = await newLibrary(undefined, config);
  const { home, skill, workspace } = library;
  /** Dates a change to just after the latest run. */
  const stamp = (file: string) => {
    const time = new Date(library.nextHour());
    fs.utimesSync(file, time, time);
  };
  return {
    ...library,
    stamp,
    edit: (file: string, content: string | Buffer) => stamp(home.write(`${skill.folder}/${file}`, content)),
    sync: () => catchUp(workspace),
    async diff(from?: string, to?: string) {
      await catchUp(workspace);
      const runs = listInvocations(workspace.store, { skill: 'round' });
      return diffSkill(workspace, await resolveSkill(workspace, 'round'), runs, { from, to });
    },
    async contender(typed: string) {
      const [found] = await resolveContenders(workspace, [typed]);
      const files = found!.files.map(({ path, base64 }) => [path, Buffer.from(base64, 'base64').toString()]);
      return { ...found!, texts: Object.fromEntries(files) };
    },
  };
}
