// The fields that several requests share. An error's message completes a sentence that begins with the field's name.
import { z } from 'zod';
import { MAX_CHARACTERS, normalizeText } from '../../core/text/clean.ts';
import { IGNORABLE } from '../../core/text/said/noise.ts';
import { MAX_GLOSSARY_CHARACTERS, MAX_GLOSSARY_ENTRIES } from '../limits.ts';

export const must = (what: string): z.core.$ZodErrorMap => {
  return ({ input }) => (input === undefined ? `is missing. It must be ${what}` : `must be ${what}`);
};

/** Its length is checked as it is cleaned, since normalising can lengthen it. */
export const text = z.string({ error: must('a string') }).meta({ minLength: 1, maxLength: MAX_CHARACTERS });

export function listOf<Item extends z.ZodType>(item: Item, max: number): z.ZodArray<Item> {
  return z.array(item, { error: must('an array') }).max(max);
}

export const topN = (most: number): z.ZodOptional<z.ZodInt> =>
  z
    .int({ error: must(`a whole number from 1 to ${most}`) })
    .min(1)
    .max(most)
    .optional();

export const flag = z.boolean({ error: must('true or false') }).optional();
export const name = z
  .string({ error: must('a string of 1 to 256 characters') })
  .min(1)
  .max(256)
  .optional();

const ENTRY_FIELDS = ['term', 'aliases', 'definition'];

const glossaryEntry = z
  .looseObject(
    {
      term: z.string({ error: must('a string') }),
      aliases: z
        .union([z.string(), z.array(z.string())], { error: must('a string or an array of strings') })
        .nullish()
        .describe('Its other names: a list, or one string with | between them.'),
      definition: z.string({ error: must('a string') }).nullish(),
    },
    { error: must('an object with a term') },
  )
  .refine((entry) => Object.keys(entry).every((field) => ENTRY_FIELDS.includes(field)), {
    error: `may have only the fields ${ENTRY_FIELDS.join(', ')}`,
  });

function isSmall(entries: z.infer<typeof glossaryEntry>[]): boolean {
  const characters = entries.flatMap(({ term, aliases, definition }) => [term, aliases, definition].flat()).join('');
  const fits = (text: string): boolean => text.length <= MAX_GLOSSARY_CHARACTERS;
  return entries.length <= MAX_GLOSSARY_ENTRIES && fits(characters) && fits(normalizeText(characters));
}

const glossary = z
  .array(glossaryEntry, { error: must('an array of entries') })
  .refine(isSmall, {
    error:
      `has more than ${MAX_GLOSSARY_ENTRIES} entries or ${MAX_GLOSSARY_CHARACTERS} characters. ` +
      'Send the entries that these texts use, or bundle it with the deployment',
    params: { tooLarge: true },
  })
  .meta({ maxItems: MAX_GLOSSARY_ENTRIES })
  .optional();

export const options = {
  model: name.describe(
    "A model's id from /v1/models. By default the texts' language decides: knowing-bert, or else knowing-multi.",
  ),
  version: name.describe('Refuse to answer from any other version of the model.'),
  threshold: z
    .number({ error: must('a number from 0 to 1') })
    .min(0)
    .max(1)
    .optional()
    .describe("Replaces the model's own threshold."),
  verify: flag.describe('Let a second model look for reversals. On by default; off is faster.'),
  strict: flag.describe(
    'Score 0 when the texts differ in a number, an identifier, code, or anything that the model did not read.',
  ),
  ignore: z
    .array(z.enum(IGNORABLE, { error: must(IGNORABLE.join(' or ')) }), { error: must('an array') })
    .optional()
    .describe('What does not count: ids (of requests, traces and sessions, UUIDs and hashes) and timestamps.'),
  explain: flag.describe('Add the evidence.'),
  glossary: glossary.describe("Your own terms, over the deployment's."),
  user: name.describe('Your own id for your user, who then keeps to one arm of an experiment. Only a hash is stored.'),
};

export const pair = { text_a: text.describe('One text.'), text_b: text.describe('The other text.') };
