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
    unmatched: z
      .object({ text_a: z.array(z.string()), text_b: z.array(z.string()) })
      .optional()
      .describe('The words of each text with nothing similar in the other. Absent for a model with a joint encoder.'),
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

const experiment = z
  .object({ name: z.string(), arm: z.string() })
  .optional()
  .describe('The experiment that chose the model, if one did.');

export const paraphraseAnswer = z.object({ ...common, score, threshold: probability, ...judged, experiment });

export const batchAnswer = z.object({
  ...common,
  experiment: experiment.describe('As in the results, when they all have the same arm.'),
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
      languages: z.array(z.string()).describe('All that it reads, as ISO 639-1 codes.'),
      commercial_use: z.boolean().describe('Whether its terms allow commercial use.'),
      threshold: probability,
      max_tokens: z.int().describe('How many tokens of a pair the model reads.'),
      token_cost: z.number().describe("The work of its first stage for a token, as a multiple of knowing-bert's."),
      encoder: z
        .string()
        .describe('joint reads a pair as one sequence. The others read each text alone, and reuse it.'),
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
  release: z.string().optional().describe('The id of the release, if the models came from one.'),
});

export const statusAnswer = z.object({
  served_by: servedBy,
  anonymous: z.boolean().describe('Whether callers need no key.'),
  keys: z.array(z.string()).describe('The names of the keys in force.'),
  origin: z.enum(['none', 'up', 'down']).describe('What the circuit breaker of this isolate holds of the origin.'),
  cost_in_flight: z.number(),
});

const interval = { value: z.number(), low: z.number(), high: z.number() };
const differences = z
  .array(z.object({ arm: z.string(), against: z.string(), ...interval }))
  .describe("Each arm's accuracy less each earlier arm's, with bounds that hold however often you look.");

const armReport = z.object({
  name: z.string(),
  model: z.string(),
  versions: z.array(z.string()).describe('Those of the model that answered, oldest first.'),
  share: probability.describe('Of the units, as the weights promise.'),
  units: z.int().describe('The users, keys and pairs with a recorded exposure.'),
  exposures: z.int().describe('The sampled requests. A batch that is assigned by pair counts once for each.'),
  pairs: z.int(),
  errors: z.int().describe('The exposures that failed on our side, or never ended.'),
  error_rate: probability.nullable().describe('The mean over units.'),
  tokens: z.int(),
  tokens_per_pair: z.number().nullable().describe('The mean over units.'),
  labelled_units: z.int(),
  labels: z.int(),
  accuracy: z.object(interval).nullable().describe('On feedback: the mean over units, with its bounds.'),
  compared_units: z.int().describe('In shadow mode, the units with a verdict from both arms.'),
  agreement: probability.nullable().describe('The share of their verdicts that are the same: the mean over units.'),
});

export const experimentAnswer = z.object({
  format: z.literal(1),
  name: z.string(),
  mode: z.enum(['split', 'shadow']),
  state: z.enum(['running', 'off', 'suspended']).describe("It is suspended while the deployment lacks an arm's model."),
  sample: probability.describe('The share of requests whose exposure is recorded.'),
  since: z.string().nullable().describe('The time of the oldest exposure that counts.'),
  conclusion: z.enum(['winner', 'not enough data', 'sample ratio mismatch']),
  winner: z.string().nullable().describe('The arm that is more accurate than every other.'),
  alpha: probability.describe('The most chance that equal arms are ever given a winner.'),
  arms: z.array(armReport),
  differences,
  sample_ratio: z
    .object({ p_value: probability, mismatch: z.boolean() })
    .nullable()
    .describe('Whether the arms have the units that their weights promise. Null in shadow mode.'),
  history: z
    .array(z.object({ labelled_units: z.int(), accuracy: z.array(probability.nullable()), differences }))
    .describe('The figures of the first so many labelled units, for plots.'),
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
