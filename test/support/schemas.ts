import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';

/** What a validator other than the product's own finds wrong with `value`, by a published schema. */
export function schemaErrors(name: 'driftscope' | 'report', value: unknown) {
  const schema = JSON.parse(readFileSync(new URL(`../../schemas/${name}.schema.json`, import.meta.url), 'utf8'));
  const validate = new Ajv({ validateFormats: false, allowUnionTypes: true }).compile(schema);
  return validate(value) ? [] : validate.errors;
}
