// The schemas that describe answers. Each route's result is typed by its schema, so the two cannot drift apart.
import { z } from 'zod';
import { PROBLEMS, type ProblemCode } from './problem.ts';

const probability = z.number().min(0).max(1);
const index = z.int().describe("The item's place in the request, from 0.");

const warnings = z
  .array(z.enum(['truncated', 'unknown_characters', 'unsupported_script', 'literal_mismatch', 'origin_unavailable']))
  .describe('What the model did not read, and anything else that bears on the answer.');

const evidence = z
  .object({
    text_score: z.number().describe('The probability from the texts alone.'),
    knowledge_score: z.number().describe('The probability from the texts with the retrieved outlines.'),
    gate: z.number().describe('The weight of knowledge_score.'),
    raw_score: z.number().describe('The two mixed by the gate, before verifying and calibration.'),
    verifier: z
      .object({ a_implies_b: z.number(), b_implies_a: z.number(), contradiction: z.number() })
      .optional()
      .describe('Absent when the verifier did not run.'),
    outlines: z.array(
      z.object({
        title: z.string(),
        url: z.string().optional(),
        text: z.string().optional().describe('The start of the outline, from a pack that was built with its text.'),
        bm25: z.number(),
        attention: z.number(),
        source: z.literal('glossary').optional().describe("Marks a glossary's definition."),
      }),
    ),
    glossary: z
      .array(z.object({ term: z.string(), text_a: z.string().optional(), text_b: z.string().optional() }))
      .optional()
      .describe('The terms that the pair uses, each with the name by which either text does.'),
  })
  .optional()
  .describe('Comes with explain.');

const servedBy = z.enum(['edge', 'origin']).describe('Where the model ran.');
const version = z.string().describe("A hash of the model's files.");
const common = { id: z.string(), model: z.string(), version, served_by: servedBy, warnings };

const score = probability.describe('The calibrated probability that the texts mean the same.');
const judged = {
  paraphrase: z.boolean().describe('Whether the score reaches the threshold.'),
  tokens: z.int().describe('How many tokens of the pair the model read.'),
  warnings,
  evidence,
};

export const paraphraseAnswer = z.object({ ...common, score, threshold: probability, ...judged });

export const batchAnswer = z.object({
  ...common,
  tokens: z.int().describe("The sum of the results' tokens."),
  results: z.array(paraphraseAnswer).describe('In the order of the pairs.'),
});

export const rerankAnswer = z.object({
  ...common,
  threshold: probability,
  results: z
    .array(
      z.object({
        index,
        relevance_score: score,
        document: z.record(z.string(), z.unknown()).optional().describe('Comes with return_documents.'),
        ...judged,
      }),
    )
    .describe('Best first.'),
  usage: z.object({ total_tokens: z.int() }),
  meta: z.object({ api_version: z.object({ version: z.string() }) }),
});

export const dedupeAnswer = z.object({
  ...common,
  groups: z
    .array(
      z.object({
        keep: z.int().describe("The place of the group's first text."),
        duplicates: z.array(z.object({ index, score: score.describe('Against the kept text.') })),
      }),
    )
    .describe('A text with no duplicate is in no group.'),
});

export const matchAnswer = z.object({
  ...common,
  threshold: probability,
  matches: z
    .array(
      z.object({
        index: z.int().describe("The entry's place in the collection, from 0."),
        text: z.string(),
        score,
        evidence,
      }),
    )
    .describe('Those that reach the threshold, best first. Empty when nothing means the same.'),
});

export const modelsAnswer = z.object({
  models: z.array(
    z.object({
      id: z.string(),
      version,
      language: z.string(),
      threshold: probability,
      max_tokens: z.int().describe('How many tokens of a pair the model reads.'),
      metrics: z.record(z.string(), z.record(z.string(), z.number())).describe('By data set, then by name.'),
      terms: z.object({
        commercial: z.boolean().describe('Whether all its training data allows commercial use.'),
        data: z.array(z.object({ name: z.string(), licence: z.string(), commercial: z.boolean().nullable() })),
      }),
    }),
  ),
});

export const healthAnswer = z.object({
  status: z.literal('ok'),
  served_by: servedBy,
  device: z.string().describe('What runs the graphs: wasm, cpu or cuda.'),
  model: z.string(),
  version,
});

export const statusAnswer = z.object({
  served_by: servedBy,
  anonymous: z.boolean().describe('Whether callers need no key.'),
  keys: z.array(z.string()).describe('The names of the keys in force.'),
  origin: z.enum(['none', 'up', 'down']).describe('What the circuit breaker of this isolate holds of the origin.'),
  cost_in_flight: z.number(),
});

export const problemAnswer = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(PROBLEMS) as ProblemCode[]).describe('Stable: branch on this.'),
  detail: z.string().describe('The cause and the cure, for a person.'),
  fits: z.int().optional().describe("With too_large: how many of the list's first items would be taken."),
  request_id: z.string().optional(),
});
