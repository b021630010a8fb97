// release.config.json. docs/release.md explains every setting.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import { readText } from '../../edge/node/inputs.ts';
import { DEFAULT_PACK } from '../../training/recipes/recipes.ts';
import { ROOT } from '../process/root.ts';

const CONFIG_FORMAT = 1;
export const CONFIG_FILE = join(ROOT, 'release.config.json');

const share = z.number().min(0).max(1);
const ratio = z.number().positive();
const name = z.string().regex(/^\w[\w.-]*$/, 'must be letters, digits, ".", "-" and "_"');
const collectionName = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'must be small letters, digits, "-" and "_"');

const gateSchema = z.strictObject({
  validationDrop: share.default(0.02),
  setDrop: share.default(0.05),
  suiteDrop: share.default(0.02),
  frozenDrop: share.default(0),
  int8Agreement: share.default(0.98),
  sizeRatio: ratio.default(1.1),
  memoryRatio: ratio.default(1.15),
  timeRatio: ratio.default(1.3),
  acceptedTerms: z.array(z.string()).optional(),
});

const edgeSchema = z.strictObject({
  rollout: z
    .array(z.int().min(1).max(99))
    .refine((steps) => steps.every((step, at) => at === 0 || step > steps[at - 1]), 'must rise, as in [10, 50]')
    .default([]),
  waitSeconds: z.number().min(0).max(86_400).default(600),
  url: z.url({ protocol: /^https?$/ }).optional(),
});

/** An unknown key is refused: a misspelt limit must not leave the gate open. */
function configSchema(folder: string) {
  const path = z
    .string()
    .min(1)
    .transform((written) => resolve(folder, written));
  const frozen = z.strictObject({
    file: path,
    threshold: share.optional(),
    metrics: z
      .array(z.enum(['accuracy', 'precision', 'recall', 'f1']))
      .min(1)
      .default(['accuracy']),
  });
  const model = z.strictObject({
    pairs: path.optional(),
    feedback: z.boolean().default(false),
    recipe: name.optional(),
    frozen: frozen.optional(),
  });
  const feedback = z.strictObject({
    database: z.enum(['local', 'remote']).default('remote'),
    keys: path.optional(),
    state: path.optional(),
  });
  const knowledge = z.strictObject({
    sources: z.array(path).min(1),
    pack: name.default(DEFAULT_PACK),
    withText: z.boolean().default(false),
    urlPrefix: z.string().optional(),
    terms: z.string().optional(),
  });
  return z.strictObject({
    format: z.int().min(1).default(CONFIG_FORMAT),
    artifacts: path.default(PACKAGE_ARTIFACTS),
    releases: path.prefault('releases'),
    keep: z.int().min(2).default(10),
    scheduleDays: z.number().min(0).default(7),
    models: z.record(name, model).default({}),
    feedback: feedback.prefault({}),
    knowledge: knowledge.optional(),
    glossary: path.optional(),
    collections: z.record(collectionName, path).default({}),
    faqs: z.record(collectionName, path).default({}),
    gate: gateSchema.prefault({}),
    edge: edgeSchema.optional(),
  });
}

export type Config = z.infer<ReturnType<typeof configSchema>>;
export type ModelConfig = Config['models'][string];
export type Limits = z.infer<typeof gateSchema>;
export type EdgeConfig = z.infer<typeof edgeSchema>;

async function readJson(file: string): Promise<{ format?: unknown } | null> {
  if (!existsSync(file)) throw new Error(`${file} does not exist. Name the release's settings with --config.`);
  const text = await readText(file);
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`${file} is not JSON: ${(cause as Error).message}.`, { cause });
  }
}

/** Its paths start from its own folder, so that a schedule may run from anywhere. */
export async function readConfig(file: string): Promise<Config> {
  const json = await readJson(file);
  if (typeof json?.format === 'number' && json.format > CONFIG_FORMAT) {
    throw new Error(`${file} has format ${json.format}, and formats up to ${CONFIG_FORMAT} are read. Upgrade Knowing.`);
  }
  const { data, error } = configSchema(dirname(resolve(file))).safeParse(json);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new Error(`${file}: ${path.join('.') || 'its top level'}: ${message}. See docs/release.md for the settings.`);
}
