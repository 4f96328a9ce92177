import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { tryOr } from '../../core/base/user-error.ts';
import { packageFile } from '../../core/system/package-file.ts';
import type { Paths } from '../../core/system/paths.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';

/** Copies the JSON Schemas out of the package, whose path changes with every upgrade. Returns the suites' schema. */
export function installSchemas({ state }: Paths): string {
  for (const name of ['suite.json', 'config.json']) {
    const file = path.join(state, 'schemas', name);
    const schema = fs.readFileSync(packageFile('schemas', name));
    // A write waits for the disk, and an audit may draft tasks for many skills.
    if (!tryOr(false, () => fs.readFileSync(file).equals(schema))) writePrivateFile(file, schema);
  }
  return path.join(state, 'schemas', 'suite.json');
}

/** The text of the comment that has editors complete and check the suite in `file`. */
export function describeSuiteSchema(paths: Paths, file: string): string {
  // A state folder that cannot be written is no reason to lose the suite.
  const schema = tryOr(packageFile('schemas', 'suite.json'), () => installSchemas(paths));
  const relative = path.relative(path.dirname(file), schema).replaceAll(path.sep, '/');
  // Editors end the address at a space.
  const needsUrl = /\s/.test(relative) || path.isAbsolute(relative);
  return `yaml-language-server: $schema=${needsUrl ? pathToFileURL(schema).href : relative}`;
}

/** A new suite's text, with that comment as its first line. */
export function withSuiteSchema(paths: Paths, file: string, text: string): string {
  return `# ${describeSuiteSchema(paths, file)}\n${text}`;
}
