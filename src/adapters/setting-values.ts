import * as z from 'zod';

const text = z.string().min(1, 'must not be empty');

/** What a setting can take. An adapter narrows or joins these with zod's own methods. */
export const values = {
  text,
  textOrEmpty: z.string(),
  address: text.regex(/^[^@]*$/, 'must not hold a user name or password'),
  secret: z
    .string()
    .regex(/^\$\{[A-Za-z_]\w*\}$/, `must not be written in the file. Name a variable instead, as in "\${MY_SECRET}"`),
  positiveInteger: z.int().min(1),
  number: z.number(),
  boolean: z.boolean(),
  oneOf: z.enum,
};

export type Values = typeof values;
