import { createEngine, type EngineOptions } from '../core/engine.ts';
import type { Host } from '../core/host.ts';
import { trackGraphs } from '../core/runtime/tracked.ts';
import type { Engine, Pair } from '../core/types.ts';

export interface ClosableEngine {
  engine: Engine;
  /** Frees the graphs, whose memory the collector does not see. */
  close(): Promise<void>;
}

const PROBES: Record<string, Pair> = {
  en: { text_a: 'Turn on the alarm.', text_b: 'Switch the alarm on.' },
  zh: { text_a: '请把闹钟打开。', text_b: '请打开闹钟。' },
};

/** A rewording that takes a model of this language through all its stages. */
export const probePair = (language: string): Pair => PROBES[language] ?? PROBES.en;

/** `optionsFor` is given the host through which any graph of its own must be opened. */
export function closableEngine(host: Host, optionsFor?: (host: Host) => EngineOptions): ClosableEngine {
  const { host: tracked, release } = trackGraphs(host);
  return { engine: createEngine(tracked, optionsFor?.(tracked)), close: release };
}

/** Loads every model and collection, and has each model score a pair. Throws what a request would have met. */
export async function warmUp(engine: Engine): Promise<void> {
  for (const { id, language } of await engine.models()) {
    const [{ score }] = await (await engine.session({ model: id })).checkMany([probePair(language)]);
    if (!(score >= 0 && score <= 1)) throw new Error(`${id} gave the score ${score}, which is no probability.`);
  }
  for (const name of await engine.collections()) await engine.collection(name);
}
