// The fields that several answers share.
import { z } from 'zod';

export const probability = z.number().min(0).max(1);
export const index = z.int().describe("The item's place in the request, from 0.");

export const warnings = z
  .array(
    z.enum([
      'truncated',
      'unknown_characters',
      'unsupported_script',
      'unsupported_language',
      'literal_mismatch',
      'origin_unavailable',
    ]),
  )
  .describe('What the model did not read, and anything else that bears on the answer.');

export const evidence = z
  .object({
    text_score: z.number().describe('The probability from the texts alone.'),
    knowledge_score: z.number().describe('The probability from the texts with the retrieved outlines.'),
    gate: z.number().describe('The weight of knowledge_score.'),
    raw_score: z.number().describe('The two mixed by the gate, before verifying and calibration.'),
    verifier: z
      .object({
        a_implies_b: z.number(),
        b_implies_a: z.number(),
        contradiction: z.number(),
        same: z.number().optional(),
      })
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
    names: z
      .array(
        z.object({
          title: z.string(),
          url: z.string().optional(),
          text_a: z.string(),
          text_b: z.string(),
          weight: probability,
        }),
      )
      .optional()
      .describe(
        'The articles that the texts call by different names, each with the probability that both names mean it.',
      ),
  })
  .optional()
  .describe('Comes with explain.');

export const servedBy = z.enum(['edge', 'origin']).describe('Where the model ran.');
export const version = z.string().describe("A hash of the model's files.");
export const head = { id: z.string(), model: z.string(), version, served_by: servedBy, warnings };

export const score = probability.describe('The calibrated probability that the texts mean the same.');
export const judged = {
  paraphrase: z.boolean().describe('Whether the score reaches the threshold.'),
  tokens: z.int().describe('How many tokens of the pair the model read.'),
  warnings,
  evidence,
};

export const experiment = z
  .object({ name: z.string(), arm: z.string() })
  .optional()
  .describe('The experiment that chose the model, if one did.');

export const verdict = z.object({ ...head, score, threshold: probability, ...judged, experiment });
