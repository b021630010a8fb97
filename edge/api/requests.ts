// The schemas that validate requests. An error's message completes a sentence that begins with the field's name.
import { z } from 'zod';
import { MAX_CHARACTERS } from '../core/text/clean.ts';
import {
  MAX_DOCUMENTS,
  MAX_GLOSSARY_CHARACTERS,
  MAX_GLOSSARY_ENTRIES,
  MAX_MATCHES,
  MAX_PAIRS,
  MAX_TEXTS,
} from './limits.ts';

const must = (what: string): z.core.$ZodErrorMap => {
  return ({ input }) => (input === undefined ? `is missing. It must be ${what}` : `must be ${what}`);
};

const isShortEnough = (value: string): boolean => value.length <= MAX_CHARACTERS || [...value].length <= MAX_CHARACTERS;

const text = z
  .string({ error: must('a string') })
  .refine(isShortEnough, {
    error: `has more than ${MAX_CHARACTERS} characters. Shorten it`,
    params: { tooLarge: true },
  })
  .meta({ minLength: 1, maxLength: MAX_CHARACTERS });

function listOf<Item extends z.ZodType>(item: Item, max: number): z.ZodArray<Item> {
  return z.array(item, { error: must('an array') }).max(max);
}

const flag = z.boolean({ error: must('true or false') }).optional();
const name = z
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
  return entries.length <= MAX_GLOSSARY_ENTRIES && characters.length <= MAX_GLOSSARY_CHARACTERS;
}

const glossary = z
  .array(glossaryEntry, { error: must('an array of entries') })
  .refine(isSmall, {
    error:
      `has more than ${MAX_GLOSSARY_ENTRIES} entries or ${MAX_GLOSSARY_CHARACTERS} characters. ` +
      'Send the entries that these texts use, or bundle it with the deployment',
    params: { tooLarge: true, fits: 0 },
  })
  .meta({ maxItems: MAX_GLOSSARY_ENTRIES })
  .optional();

const options = {
  model: name.describe(
    "A model's id from /v1/models. By default the texts' script decides: knowing-bert, or bimpm-zh for Chinese.",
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
  explain: flag.describe('Add the evidence.'),
  glossary: glossary.describe("Your own terms, over the deployment's."),
  user: name.describe('Your own id for your user, who then keeps to one arm of an experiment. Only a hash is stored.'),
};

const pair = { text_a: text.describe('One text.'), text_b: text.describe('The other text.') };

export const paraphraseRequest = z.strictObject({ ...pair, ...options });

export const batchRequest = z.strictObject({
  pairs: listOf(z.object(pair, { error: must('an object with text_a and text_b') }), MAX_PAIRS).describe(
    `Up to ${MAX_PAIRS} pairs.`,
  ),
  ...options,
});

export const dedupeRequest = z.strictObject({
  texts: listOf(text, MAX_TEXTS).describe(`Up to ${MAX_TEXTS} texts.`),
  ...options,
  threshold: options.threshold.describe('The score that a duplicate must reach. The default is chosen for precision.'),
  strict: flag.describe('Keep texts that differ in a number, an identifier or code apart. On by default.'),
  explain: flag.describe('Has no effect here.'),
});

/** A collection was encoded through the deployment's glossary, so a request brings none. */
export const matchRequest = z
  .strictObject({
    text: text.describe('The text to find in the collection.'),
    top_n: z
      .int({ error: must(`a whole number from 1 to ${MAX_MATCHES}`) })
      .min(1)
      .max(MAX_MATCHES)
      .optional()
      .describe('Return at most this many. The default is 3, and each beyond it costs one more check.'),
    ...options,
    model: name.describe('If given, it must be the model that encoded the collection.'),
  })
  .omit({ glossary: true });

export const feedbackRequest = z.strictObject({
  id: z
    .string({ error: must("a verdict's id") })
    .min(1)
    .max(256)
    .describe('The id of a check, or of one result of a batch.'),
  label: z
    .union([z.boolean(), z.literal([0, 1])], {
      error: must('true or 1 if the texts mean the same, and else false or 0'),
    })
    .describe('Whether the two texts do mean the same, whatever the verdict was.'),
});

const document = z.union([text, z.record(z.string(), z.union([text, z.number(), z.boolean(), z.null()]))], {
  error: must('a string, or a flat object with a string in "text"'),
});

/** Cohere's and Jina's clients send more options than these, so the rest are ignored. */
export const rerankRequest = z.object({
  query: text.describe('The text that every document is compared with.'),
  documents: listOf(document, MAX_DOCUMENTS).describe(`Up to ${MAX_DOCUMENTS} strings, or objects with a "text".`),
  top_n: z
    .int({ error: must('a whole number above 0') })
    .min(1)
    .optional()
    .describe('Return only this many of the best.'),
  return_documents: flag.describe(
    "Add each document to its result. Off by default, unless the model's name is Jina's.",
  ),
  rank_fields: listOf(z.string({ error: must('a string') }), 16)
    .optional()
    .describe('The fields of a document that are read, in order. The default is ["text"].'),
  ...options,
  model: name.describe("A model's id from /v1/models. Cohere's and Jina's names of rerankers mean the default."),
});
