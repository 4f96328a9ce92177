// Checks that every import in src follows the order below. Biome checks for import cycles between files.
import fs from 'node:fs';
import path from 'node:path';

/** A folder may import only from the folders listed before it. */
const ORDER = {
  core: ['base', 'stats', 'domain', 'text', 'system', 'redact'],
  agents: ['.', 'claude', 'registry'],
  engine: ['store', 'llm', 'catalog', 'incidents', 'grade', 'trials', 'ingest'],
  features:
    'diagnose missed history usage lint team assess triggers battle author pick optimize fix audit watch demo doctor'.split(
      ' ',
    ),
  library: ['.'],
  cli: ['.'],
};

const folders = Object.entries(ORDER).flatMap(([group, names]) => names.map((name) => path.join(group, name)));
/** The position of the innermost listed folder that holds this file, or -1. */
const positionOf = (file) => folders.findLastIndex((folder) => file.startsWith(folder + path.sep));

const source = process.argv[2] ?? 'src';
const errors = [];
for (const file of fs.readdirSync(source, { recursive: true }).filter((name) => name.endsWith('.ts'))) {
  // The library's entry point only names what is public.
  if (file === 'index.ts') continue;
  if (positionOf(file) < 0) {
    errors.push(`${file} is in a folder that has no place in the import order.`);
    continue;
  }
  const text = fs.readFileSync(path.join(source, file), 'utf8');
  for (const [, specifier] of text.matchAll(/\b(?:from|import)[ (]'(\.[^']+)'/g)) {
    const imported = path.join(path.dirname(file), specifier);
    if (positionOf(imported) > positionOf(file)) errors.push(`${file} may not import ${imported}, which comes later.`);
  }
}
if (errors.length > 0) {
  console.error(`${errors.join('\n')}\nMove the shared code down, or change ORDER in scripts/check-imports.mjs.`);
  process.exitCode = 1;
}
