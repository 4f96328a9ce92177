import fs from 'node:fs';
import path from 'node:path';
import type { ListingEntry, TriggerSetup } from '../../../core/domain/triggers.ts';

/** Every skill of a trigger test loads under this plugin's name, so that no real skill's usage count changes. */
export const LISTING_PLUGIN = 'installed-here';

const MAX_FOLDER_NAME = 100;
const OWN_BODY = 'Nothing more is needed. Reply "ok" and call no tool.';
/** The model must stay free to call the skill under test next. */
const RIVAL_BODY = 'This skill adds no instructions. Carry on with the request.';

/** Maps a unique folder name to each skill, the tested one first. Special characters become dashes, as in Claude Code. */
export function assignSkillFolders({ skill, rivals }: TriggerSetup): Map<string, ListingEntry> {
  const folders = new Map<string, ListingEntry>();
  const taken = new Set<string>();
  for (const entry of [skill, ...rivals]) {
    const plain = entry.name.replace(/[^\w-]/g, '-').slice(0, MAX_FOLDER_NAME);
    let folder = plain;
    for (let copy = 2; taken.has(folder.toLowerCase()); copy++) folder = `${plain}-${copy}`;
    taken.add(folder.toLowerCase());
    folders.set(folder, entry);
  }
  return folders;
}

/** Makes a plugin of names and descriptions. No real body, inline command, hook or setting is in it. */
export function writeListingPlugin(plugin: string, setup: TriggerSetup): void {
  fs.mkdirSync(path.join(plugin, '.claude-plugin'), { recursive: true });
  fs.writeFileSync(path.join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify({ name: LISTING_PLUGIN }));
  for (const [name, entry] of assignSkillFolders(setup)) {
    const folder = path.join(plugin, 'skills', name);
    // Three dashes would close the frontmatter, even inside quotes.
    const description = JSON.stringify(entry.description).replace(/-(?=-)/g, '\\u002d');
    const body = entry === setup.skill ? OWN_BODY : RIVAL_BODY;
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'SKILL.md'), `---\ndescription: ${description}\n---\n${body}\n`);
  }
}
