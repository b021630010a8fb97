import { z } from 'zod';
import type { ModelInfo } from '../../core/types.ts';
import { admit, identify } from '../access/callers.ts';
import type { ApiContext, Routing } from '../deployment.ts';
import type { Route } from './route.ts';
import { probability, version } from './verdict.ts';

const modelsAnswer = z.object({
  models: z.array(
    z.object({
      id: z.string(),
      version,
      format: z.int().optional().describe('Of its manifest. From 3 on, greetings and shared parts are set aside.'),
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

/** While the origin is down, its models are not listed. */
async function originOnlyModels(c: ApiContext, { origin, originModels }: Routing): Promise<ModelInfo[]> {
  if (!origin || originModels.length === 0) return [];
  const { response } = await origin.ask({ path: '/v1/models', requestId: c.var.requestId, signal: c.req.raw.signal });
  const { models = [] }: { models?: ModelInfo[] } = (await response?.json()) ?? {};
  return models.filter(({ id }) => originModels.includes(id));
}

export const modelsRoute: Route = {
  method: 'get',
  path: '/v1/models',
  operationId: 'models',
  summary: 'List the models, with their figures and the terms of their data',
  access: 'callers',
  answer: modelsAnswer,
  async handle(c) {
    const { access, routing } = c.env.settings();
    // The list is free to give unless the origin must be asked.
    await (routing.originModels.length > 0 ? admit : identify)(c, access);
    const here = (await c.env.engine.models()).filter(({ id }) => !routing.originModels.includes(id));
    const models = [...here, ...(await originOnlyModels(c, routing))];
    return c.json({ models } satisfies z.infer<typeof modelsAnswer>);
  },
};
