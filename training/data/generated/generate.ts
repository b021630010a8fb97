import { type Random, seededRandom } from '../../../edge/core/random.ts';
import type { Example } from '../example.ts';
import { pairKey } from '../keys.ts';
import { mistype } from '../messy.ts';
import { DOMAINS } from './domains.ts';
import { inflect } from './english.ts';
import { drawScene, pick } from './scene.ts';
import { FRAMES, NEAR_COPIES, REVERSALS } from './templates.ts';

/** Far below what the grammar can make, so that finding a new pair stays quick. */
const MOST_PAIRS = 100_000;

/** How often a frame is reworded too, for either label, so that the size of an edit does not give the label away. */
const REWORDED_SHARE = 0.3;

/**
 * Distinct model-labelled pairs: reversals and near-copies that keep the meaning, in turn. `kind` names the edit and
 * `group` the template. The same seed gives the same pairs.
 */
export function generatePairs(count: number, seed: number): Example[] {
  if (!Number.isInteger(count) || count < 0 || count > MOST_PAIRS) {
    throw new RangeError(`Ask for a whole number of pairs from 0 to ${MOST_PAIRS}, not ${count}.`);
  }
  const random = seededRandom(seed);
  const pairs = new Map<string, Example>();
  while (pairs.size < count) {
    const pair = drawPair(pairs.size % 2 === 0 ? 0 : 1, random);
    const key = pairKey(pair);
    if (!pairs.has(key)) pairs.set(key, pair);
  }
  return [...pairs.values()];
}

function drawPair(label: 0 | 1, random: Random): Example {
  const [kind, templates] = pick(Object.entries(label ? NEAR_COPIES : REVERSALS), random);
  const template = pick(templates, random);
  const scene = drawScene(pick(Object.values(DOMAINS), random), random);
  const frame = pick(random() < REWORDED_SHARE ? FRAMES.reworded : FRAMES.plain, random);
  const whole = template.startsWith('~') ? frame.replace('~', template.slice(1)) : template;
  const texts = [render(whole, '$1', scene), render(whole, '$2', scene)];
  if (kind === 'typos') texts[1] = mistype(texts[1], random);
  const [text_a, text_b] = random() < 0.5 ? texts : texts.reverse();
  const group = `${kind}-${templates.indexOf(template)}`;
  return { text_a, text_b, label, target: label, source: 'generated', kind, group };
}

function render(template: string, side: '$1' | '$2', scene: Record<string, string>): string {
  return template
    .replace(/\[([^|]*)\|([^\]]*)\]/g, side)
    .replace(/\{(\w+)(?:\.(\w+))?\}/g, (_, slot: string, form?: string) =>
      form ? inflect(scene[slot], form) : scene[slot],
    )
    .replace(/ +/g, ' ')
    .replace(/ (?=[.,?])/g, '')
    .trim()
    .replace(/^./, (first) => first.toUpperCase());
}
