import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { experimental_readRawConfig as readRawConfig } from 'wrangler';
import { ROOT } from '../process/root.ts';
import { MAIN_CONFIG } from './wrangler.ts';

/** A wrangler file as it is written, with no defaults filled in. */
export const rawConfig = (config: string): ReturnType<typeof readRawConfig>['rawConfig'] =>
  readRawConfig({ config }).rawConfig;

/** The files of the Workers that hold a model for the public one: each `wrangler.*.toml` whose Worker it binds. */
export function modelWorkerConfigs(): string[] {
  const files = readdirSync(ROOT).flatMap((name) => (/^wrangler\..+\.toml$/.test(name) ? join(ROOT, name) : []));
  const bound = new Set(rawConfig(MAIN_CONFIG).services?.map(({ service }) => service));
  return [...bound].flatMap((service) => files.find((file) => rawConfig(file).name === service) ?? []);
}
