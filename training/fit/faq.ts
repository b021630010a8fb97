// Fits the weights in edge/core/tasks/faq/odds.ts, on made-up FAQs of many shapes. It reads no test split.
import { softmax } from '../../edge/core/models/probability.ts';
import { type Random, seededRandom, shuffled } from '../../edge/core/random.ts';
import { entryOf } from '../../edge/core/tasks/entries.ts';
import { fitClassifier, type Point, pointOf, signalsOf, solve } from '../../edge/core/tasks/faq/classifier.ts';
import { type Signals, WEIGHTS } from '../../edge/core/tasks/faq/odds.ts';
import type { Session } from '../../edge/core/types.ts';
import { dot, quantized } from '../../edge/core/vectors.ts';
import { type IntentSet, loadIntentSet, type Message, withJargon, withTypo } from '../data/faqs.ts';

const SETS = ['intents', 'banking77', 'hwu64', 'clinc150', 'natcs', 'nlupp', 'multidogo', 'bitext-support'];
const IN_JARGON = ['banking77', 'hwu64'];
/** Sets with no intent of greeting or thanking, to which this is out of scope. */
const BUSINESSES = ['intents', 'banking77', 'natcs', 'multidogo', 'bitext-support'];
const SMALL_TALK =
  `hi,hello sir,good morning,ok,okay thanks,yes,no,hmm,bye,asdfgh,500,lol,are you there,pls reply,what,why,
test,how are you,i see,great,not now,sorry,tomorrow,nothing,who is this,blue,the second one,done,i have a question`.split(
    /,\s*/,
  );

const TEXTS_AN_INTENT = 28;
const MESSAGES_AN_FAQ = 160;

interface Shape {
  /** How many FAQs of it each set gives. */
  draws: number;
  /** The most intents, and the least and the most wordings of each. */
  intents: number;
  wordings: [number, number];
  outOfScope: number;
  /** Whether messages have typos and bare keywords, and come from other domains too. */
  isNoisy?: boolean;
  /** Whether an intent's wordings are more alike than its messages, as when one person writes them all. */
  isNarrow?: boolean;
}

const SHAPES: Shape[] = [
  { draws: 8, intents: 110, wordings: [1, 1], outOfScope: 0.25 },
  { draws: 4, intents: 110, wordings: [5, 5], outOfScope: 0.25 },
  { draws: 4, intents: 110, wordings: [20, 20], outOfScope: 0.25 },
  { draws: 3, intents: 75, wordings: [1, 25], outOfScope: 0.3, isNoisy: true },
  { draws: 4, intents: 25, wordings: [2, 25], outOfScope: 0.5, isNoisy: true },
  { draws: 4, intents: 25, wordings: [2, 14], outOfScope: 0.5, isNoisy: true, isNarrow: true },
  { draws: 2, intents: 10, wordings: [1, 2], outOfScope: 0.4, isNoisy: true },
  { draws: 1, intents: 3, wordings: [1, 1], outOfScope: 0.4, isNoisy: true },
  { draws: 1, intents: 2, wordings: [1, 20], outOfScope: 0.4, isNoisy: true },
  { draws: 1, intents: 1, wordings: [1, 4], outOfScope: 0.4, isNoisy: true },
];

type Embed = (text: string) => Promise<Float32Array>;

/** The signals of each of a message's choices, with "none" last, and the place of the right one. */
interface Example {
  choices: number[][];
  right: number;
}

async function drawFaq(set: IntentSet, shape: Shape, strangers: string[], embed: Embed, random: Random) {
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
  const names = shuffled([...set.keys()], random);
  const listed = names.splice(0, Math.min(shape.intents, Math.round(0.75 * names.length)));
  const [entries, unlisted] = [[] as { text: string; intent: string }[], new Map<string, string[]>()];
  const [least, most] = shape.wordings;
  for (const intent of listed) {
    const texts = shuffled(set.get(intent) ?? [], random);
    if (shape.isNarrow) {
      const [first, likeness] = [await embed(texts[0]), new Map<string, number>()];
      for (const text of texts) likeness.set(text, dot(first, await embed(text)));
      texts.sort((a, b) => Number(likeness.get(b)) - Number(likeness.get(a)));
    }
    const count = Math.min(Math.round(least * (most / least) ** random()), texts.length - 3);
    entries.push(...texts.splice(0, count).map((text) => ({ text, intent })));
    unlisted.set(intent, texts);
  }
  const messages = Array.from({ length: MESSAGES_AN_FAQ }, (): Message => {
    const [isOut, luck] = [random() < shape.outOfScope, shape.isNoisy ? random() : 1];
    // An intent with more wordings gets more messages.
    const intent = isOut ? pick(names) : random() < 0.5 ? pick(listed) : pick(entries).intent;
    const own = pick(unlisted.get(intent) ?? set.get(intent) ?? []);
    const keywords = intent.replace(/.*[:/]/, '').replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, ' ');
    const text =
      luck < 0.25 ? withTypo(own, seededRandom(own.length)) : luck < 0.35 && / /.test(keywords) ? keywords : own;
    if (isOut) return { text: shape.isNoisy && random() < 0.4 ? pick(strangers) : text, intent: null };
    const entry = pick(entries);
    return luck > 0.35 && luck < 0.4 ? { ...entry, text: withTypo(entry.text, seededRandom(1)) } : { text, intent };
  });
  return { entries, messages };
}

async function examplesOf(session: Session): Promise<Example[]> {
  const random = seededRandom(1);
  const vectors = new Map<string, Float32Array>();
  const sets = new Map<string, IntentSet>();
  for (const name of SETS) {
    const large = [...(await loadIntentSet(name, 'train'))].filter(([, texts]) => texts.length > 5);
    sets.set(
      name,
      new Map(large.map(([intent, texts]) => [intent, shuffled(texts, random).slice(0, TEXTS_AN_INTENT)])),
    );
  }
  const examples: Example[] = [];
  for (const [at, name] of [...SETS, ...IN_JARGON].entries()) {
    const said = at < SETS.length ? (text: string): string => text : withJargon;
    const embed: Embed = async (text) => {
      if (!vectors.has(said(text))) vectors.set(said(text), (await session.embed([said(text)]))[0]);
      return vectors.get(said(text)) as Float32Array;
    };
    const point = async (text: string): Promise<Point> =>
      pointOf(said(text), entryOf(0, text, quantized(await embed(text))));
    const isBusiness = BUSINESSES.includes(name);
    const others = [...(sets.get(isBusiness ? 'hwu64' : 'intents')?.values() ?? [])].map(([text]) => text);
    const strangers = isBusiness ? [...others, ...SMALL_TALK, ...SMALL_TALK] : others;
    for (const shape of SHAPES.flatMap((shape): Shape[] => Array(shape.draws).fill(shape))) {
      const { entries, messages } = await drawFaq(sets.get(name) as IntentSet, shape, strangers, embed, random);
      const classifier = fitClassifier(
        await Array.fromAsync(entries, async (one) => ({ ...one, ...(await point(one.text)) })),
      );
      for (const { text, intent } of messages) {
        const { candidates, none } = signalsOf(classifier, await point(text));
        const choices = [...candidates.map(({ signals }) => rowOf({ intent: signals })), rowOf({ none })];
        const right = intent === null ? candidates.length : candidates.findIndex((one) => one.intent === intent);
        if (right >= 0) examples.push({ choices, right });
      }
    }
  }
  return examples;
}

const NAMES = Object.entries(WEIGHTS).flatMap(([part, own]) => Object.keys(own).map((name) => [part, name]));

const rowOf = (signals: Record<string, Record<string, number>>): number[] =>
  NAMES.map(([part, name]) => signals[part]?.[name] ?? 0);

/** Newton's method on the softmax's cross-entropy, with a slight pull towards zero. */
export function fitSoftmax(examples: readonly Example[]): number[] {
  let weights = examples[0].choices[0].map(() => 0);
  const pull = 2e-5 * examples.length;
  for (let step = 0; step < 8; step++) {
    const slope = weights.map((weight) => pull * weight);
    const curvature = weights.map((_, i) => weights.map((_, j) => (i === j ? pull : 0)));
    for (const { choices, right } of examples) {
      const shares = softmax(choices.map((row) => row.reduce((sum, value, i) => sum + value * weights[i], 0)));
      const mean = weights.map((_, i) => choices.reduce((sum, row, at) => sum + shares[at] * row[i], 0));
      for (const [i, expected] of mean.entries()) {
        slope[i] += expected - choices[right][i];
        for (let at = 0; at < choices.length; at++) {
          const apart = shares[at] * (choices[at][i] - expected);
          for (let j = 0; j <= i; j++) curvature[i][j] += apart * (choices[at][j] - mean[j]);
        }
      }
    }
    const move = solve(curvature, slope);
    weights = weights.map((weight, i) => weight - move[i]);
  }
  return weights;
}

export async function fitFaqWeights(session: Session): Promise<Signals> {
  const weights: Record<string, Record<string, number>> = { intent: {}, none: {} };
  for (const [at, weight] of fitSoftmax(await examplesOf(session)).entries()) {
    weights[NAMES[at][0]][NAMES[at][1]] = Number(weight.toFixed(2));
  }
  return weights as Signals;
}
