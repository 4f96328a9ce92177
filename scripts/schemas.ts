// Writes schemas/*.json from the zod schemas that read suites and the config. With --check, fails if they differ.
import * as z from 'zod/mini';
import { packageFile } from '../src/core/system/package-file.ts';
import { configSchema } from '../src/core/system/parse-config.ts';
import { readText } from '../src/core/system/read-text.ts';
import { writeFile } from '../src/core/system/write-file.ts';
import { checkSchema } from '../src/engine/catalog/check-schema.ts';
import { suiteSchema } from '../src/engine/catalog/suite-file.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const CHECK = { $ref: '#/definitions/check' };

/** `parseCheck` reads nested checks one at a time, so zod knows them only as unknown values. */
function linkChecks({ properties = {} }: JsonSchema): void {
  for (const key of ['when', 'check', 'not']) if (key in properties) properties[key] = CHECK;
  for (const key of ['order', 'sequence', 'all', 'any'])
    if (key in properties) Object.assign(properties[key] as object, { items: CHECK });
}

/** The readers take a number for a text, and one text for a list of them. */
function allowShortForms(node: JsonSchema): void {
  if (node.type === 'string' && !node.enum) Object.assign(node, { type: ['string', 'number'] });
  if (node.type === 'array') Object.assign(node, { type: ['array', 'string'] });
}

function convert(schema: z.ZodMiniType): JsonSchema {
  return z.toJSONSchema(schema, {
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      const { type } = zodSchema._zod.def;
      if (type === 'object') linkChecks(jsonSchema);
      if (type === 'pipe') allowShortForms(jsonSchema);
    },
  });
}

const { $schema: _, ...check } = convert(checkSchema);
const schemas = {
  suite: { title: 'A skill-health suite', ...convert(suiteSchema), definitions: { check } },
  config: { title: "skill-health's config.yaml", ...convert(configSchema) },
};
for (const [name, schema] of Object.entries(schemas)) {
  const file = packageFile('schemas', `${name}.json`);
  const text = `${JSON.stringify(schema, null, 2)}\n`;
  if (!process.argv.includes('--check')) writeFile(file, text);
  else if (readText(file)?.replaceAll('\r\n', '\n') !== text) {
    console.error(`schemas/${name}.json differs from the code that reads such files. Run: npm run docs`);
    process.exitCode = 1;
  }
}
