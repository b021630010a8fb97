import { z } from 'zod';
import type { Route } from './route.ts';
import { servedBy, version } from './verdict.ts';

const healthAnswer = z.object({
  status: z.literal('ok'),
  served_by: servedBy,
  device: z.string().describe('What runs the graphs: wasm, cpu or cuda.'),
  model: z.string(),
  version,
  release: z.string().optional().describe('The id of the release, if the models came from one.'),
});

export const healthRoute: Route = {
  method: 'get',
  path: '/health',
  operationId: 'health',
  summary: 'Load the default model, and say whether it is ready',
  access: 'public',
  answer: healthAnswer,
  async handle(c) {
    const { engine, place, device, release } = c.env;
    // A server whose settings refuse every request is not ready.
    c.env.settings();
    const { model } = await engine.session();
    const answer = {
      status: 'ok',
      served_by: place,
      device,
      model: model.id,
      version: model.version,
      release,
    } as const;
    return c.json(answer satisfies z.infer<typeof healthAnswer>);
  },
};
