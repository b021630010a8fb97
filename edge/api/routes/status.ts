import { z } from 'zod';
import { requireAdmin } from '../access/callers.ts';
import type { Route } from './route.ts';
import { servedBy } from './verdict.ts';

const statusAnswer = z.object({
  served_by: servedBy,
  anonymous: z.boolean().describe('Whether callers need no key.'),
  keys: z.array(z.string()).describe('The names of the keys in force.'),
  origin: z.enum(['none', 'up', 'down']).describe('What the circuit breaker of this isolate holds of the origin.'),
  cost_in_flight: z.number(),
});

export const statusRoute: Route = {
  method: 'get',
  path: '/v1/admin/status',
  operationId: 'status',
  summary: 'Show the owner the keys in force, the work in flight and the state of the origin',
  access: 'admin',
  answer: statusAnswer,
  async handle(c) {
    const { access, routing } = c.env.settings();
    await requireAdmin(c, access);
    return c.json({
      served_by: c.env.place,
      anonymous: access.anonymous,
      keys: access.keys.map(({ name }) => name),
      origin: routing.origin ? (routing.origin.isDown() ? 'down' : 'up') : 'none',
      cost_in_flight: c.env.work.used(),
    } satisfies z.infer<typeof statusAnswer>);
  },
};
