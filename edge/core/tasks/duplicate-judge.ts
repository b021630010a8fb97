// The two tests of a pair of rows: rules, which cost no inference, and the model's score for each cell.
import { LRUCache } from 'lru-cache';
import { languagesDiffer } from '../text/language.ts';
import { namesDiffer } from '../text/names.ts';
import { comparable, type Exact, strictlyDiffer } from '../text/strict.ts';
import type { Session, Warning } from '../types.ts';
import { type Cell, columnsOf, type EncodedRow } from './rows.ts';
import { slotTest } from './slots.ts';

const SHORT_WORDS = 2;
/** With no context, or across two languages, the models take a related word for the same one. Such a pair needs this. */
const SURE = 0.97;
/** Many more than are asked for at once. */
const KEPT_SCORES = 100_000;

/** The earlier row first. */
export type RowPair = readonly [EncodedRow, EncodedRow];

export interface Judge {
  /** Whether a name, a literal or an empty cell tells any of these pairs apart. */
  differs(pairs: readonly RowPair[]): Promise<boolean>;
  /** For each pair, the score of its least sure cell if that reaches `least`. They are checked together. */
  confirm(pairs: readonly RowPair[], least: number): Promise<(number | undefined)[]>;
  warnings(): Warning[];
}

let segmenter: Intl.Segmenter | undefined;

/** The segmenter finds the words of languages that put no spaces between them. */
function isShort({ text }: Cell): boolean {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  let words = 0;
  for (const { isWordLike } of segmenter.segment(text)) if (isWordLike && ++words > SHORT_WORDS) return false;
  return true;
}

/** The cells in which two rows differ. The least alike come first, so that a refusal takes one check. */
const unequalCells = ([a, b]: RowPair): Cell[][] =>
  columnsOf(a, b)
    .map(({ column }) => [a, b].map(({ cells }) => cells.get(column) as Cell))
    .filter(([x, y]) => x !== y);

const keyOf = ([a, b]: Cell[]): string => `${a.id} ${b.id}`;

/** `all` are the cells of the whole list, which show its templates. */
export async function createJudge(session: Session, all: readonly Cell[], strict: boolean): Promise<Judge> {
  const { work } = session;
  const { memo } = work;
  const slotsDiffer = await slotTest(strict ? all.map(({ text }) => text) : [], work);
  const scores = new LRUCache<string, number>({ maxSize: KEPT_SCORES, sizeCalculation: () => 1 });
  const warnings = new Set<Warning>();

  function textsDiffer([a, b]: Exact[]): boolean {
    const [x, y] = comparable(a.text, b.text, memo);
    // What takes a vocabulary to tell is left to the check.
    return namesDiffer(x, y, memo) || slotsDiffer(a.text, b.text) || strictlyDiffer(a, b, () => true, memo);
  }

  async function cellsDiffer([a, b]: Cell[]): Promise<boolean> {
    if (!textsDiffer([a, b])) return false;
    const renamed = await session.withOneName([a.text, b.text]);
    return !renamed || textsDiffer([a, b].map(({ frame }, at) => ({ frame, text: renamed[at] })));
  }

  const mustBeSure = ([a, b]: Cell[]): boolean => isShort(a) || isShort(b) || languagesDiffer([a.text, b.text], memo);

  /** A column with few values has the same pair in many rows. */
  async function scoresOf(pairs: Cell[][]): Promise<number[]> {
    const fresh = [...new Map(pairs.map((pair) => [keyOf(pair), pair]))].filter(
      ([key]) => scores.get(key) === undefined,
    );
    const verdicts = await session.checkMany(fresh.map(([, [a, b]]) => ({ text_a: a.raw, text_b: b.raw })));
    for (const [at, [key, pair]] of fresh.entries()) {
      const { score, warnings: given } = verdicts[at];
      scores.set(key, strict && score < SURE && mustBeSure(pair) ? 0 : score);
      // Rows that differ in a literal are what strict is for, and no cause for a warning.
      for (const warning of given) if (warning !== 'literal_mismatch') warnings.add(warning);
    }
    return pairs.map((pair) => scores.get(keyOf(pair)) as number);
  }

  return {
    async differs(pairs) {
      for (const pair of pairs) {
        await work.pause();
        const cells = unequalCells(pair);
        if (cells.length === 0) return true;
        for (const two of strict ? cells : []) if (await cellsDiffer(two)) return true;
      }
      return false;
    },
    async confirm(pairs, least) {
      const trials = pairs.map((pair) => ({ cells: unequalCells(pair), score: 1 }));
      for (let step = 0, open = trials; open.length > 0; step++) {
        const found = await scoresOf(open.map(({ cells }) => cells[step]));
        for (const [at, trial] of open.entries()) trial.score = Math.min(trial.score, found[at]);
        open = open.filter(({ cells, score }) => score >= least && step + 1 < cells.length);
      }
      return trials.map(({ score }) => (score >= least ? score : undefined));
    },
    warnings: () => [...warnings],
  };
}
