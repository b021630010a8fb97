// How experiments are declared. An error's message completes a sentence that begins with the setting's name.
import { z } from 'zod';

const NAME = /^\w[\w.-]{0,63}$/;
const NAME_RULE = 'must be 1 to 64 letters, digits, "_", "." or "-"';
const MOST_ARMS = 6;

const name = z.string(NAME_RULE).regex(NAME);

function table<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, `must be a table with no other fields than ${Object.keys(shape).join(', ')}`);
}

const armSchema = table({
  model: z.string("must be a model's id").min(1),
  weight: z.number('must be a number above 0').positive().default(1),
  name: name.optional(),
}).transform(({ model, weight, name = model }) => ({ name, model, weight }));

const experimentSchema = table({
  mode: z.enum(['split', 'shadow'], 'must be "split" or "shadow"').default('split'),
  arms: z.array(armSchema, `must be a list of 2 to ${MOST_ARMS} arms`).min(2).max(MOST_ARMS),
  salt: z.string('must be a string').default(''),
  sample: z.number('must be a number from 0 to 1').min(0).max(1).default(1),
  anonymous: z.boolean('must be true or false').default(true),
})
  .refine(({ arms }) => new Set(arms.map((arm) => arm.name)).size === arms.length, {
    path: ['arms'],
    error: 'must differ in their model or their name',
  })
  .refine(({ mode, arms }) => mode === 'split' || arms.length === 2, {
    path: ['arms'],
    error: 'must be two in shadow mode: the one that answers, then its shadow',
  });

export type Arm = z.infer<typeof armSchema>;
export type Experiment = z.infer<typeof experimentSchema> & { name: string };

/** wrangler.toml gives a table as such, but the dashboard and the command line give JSON. */
function parsedIfText(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value.trim() || '{}');
  } catch {
    return value;
  }
}

/** Experiments by name, as a list. */
export const experimentsSchema = z
  .preprocess(
    parsedIfText,
    z.record(name, experimentSchema, {
      error: ({ code }) => (code === 'invalid_key' ? NAME_RULE : 'must be a table of experiments by name, or its JSON'),
    }),
  )
  .transform((declared): Experiment[] => Object.entries(declared).map(([name, fields]) => ({ ...fields, name })));

export interface Experiments {
  declared: readonly Experiment[];
  /** One at a time, since two would both choose a request's model. */
  running?: Experiment;
}

/** The share of the units that each arm should have. In shadow mode every unit meets both. */
export function sharesOf({ mode, arms }: Experiment): number[] {
  const total = arms.reduce((sum, { weight }) => sum + weight, 0);
  return arms.map(({ weight }) => (mode === 'shadow' ? 1 : weight / total));
}
