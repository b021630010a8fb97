// What the visitor has asked for.
import { computed, signal } from '@preact/signals';
import type { CheckOptions, ModelInfo, Pair } from '../../core/types.ts';
import { EXAMPLES } from './examples.ts';

export const pair = signal<Pair>(EXAMPLES.Jargon);
export const verify = signal(true);
export const strict = signal(false);

export const hasVerifier = ({ encoder }: ModelInfo): boolean => encoder !== 'bimpm';

/** Replaces every model's own threshold once it has been moved. */
export const threshold = signal<number | undefined>(undefined);

/** The options that differ from the defaults. */
export const options = computed<CheckOptions>(() => ({
  ...(threshold.value !== undefined && { threshold: threshold.value }),
  ...(!verify.value && { verify: false }),
  ...(strict.value && { strict: true }),
}));
