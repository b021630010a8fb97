import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { experimental_readRawConfig as readRawConfig } from 'wrangler';
import { ROOT } from '../process/root.ts';
import { MAIN_CONFIG } from './wrangler.ts';

/** The files of the Workers that hold a model for the public one: each `wrangler.*.toml` whose Worker it binds. */
export function modelWorkerConfigs(): string[] {
  const { services = [] } = readRawConfig({ config: MAIN_CONFIG }).rawConfig;
  const files = readdirSync(ROOT).filter((name) => /^wrangler\..+\.toml$/.test(name));
  const byName = new Map(files.map((file) => [readRawConfig({ config: join(ROOT, file) }).rawConfig.name, file]));
  const bound = services.flatMap(({ service }) => byName.get(service) ?? []);
  return [...new Set(bound)].map((file) => join(ROOT, file));
}
