// Writes schemas/ from the validators that the product itself uses.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { configSchema } from '../src/config/schema.ts';
import { reportSchema } from '../src/model/result.ts';

const folder = process.argv[2] ?? 'schemas';

for (const [name, schema] of Object.entries({ driftscope: configSchema, report: reportSchema })) {
  // Editors know draft 7 best. As input, a report may gain fields without breaking those who validate it.
  const json = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify(json, null, 2)}\n`);
}
