import type { CheckOptions } from './types.ts';

const NAMES = ['model', 'version', 'threshold', 'verify', 'strict', 'ignore', 'explain', 'glossary'] as const;

/** The options of a check, out of an object that may hold more. */
export function optionsOf(given: CheckOptions, defaults: CheckOptions = {}): CheckOptions {
  return Object.fromEntries(NAMES.map((name) => [name, given[name] ?? defaults[name]]));
}
