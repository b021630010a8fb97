// What the searches for duplicates share: distinct texts with their vectors, and the two tests of a pair.
import { acceptOnce, exactOnce } from '../prepare.ts';
import { namesDiffer } from '../text/names.ts';
import { comparable, type Exact, strictlyDiffer } from '../text/strict.ts';
import type { Session, Warning } from '../types.ts';
import { mapWithPauses } from '../work.ts';
import { type Copies, countCopies, embedOwnParts, sentenceHashes } from './boilerplate.ts';
import type { Encoded } from './candidates.ts';
import { literalKey } from './literal-key.ts';
import type { VectorIndex } from './neighbours.ts';
import { slotTest } from './slots.ts';

/** A wrong merge loses data, so unless the caller sets a threshold the model's own is raised to this. */
export const DEDUPE_THRESHOLD = 0.85;

export interface DedupeOptions {
  /** Defaults to the model's own, raised to {@link DEDUPE_THRESHOLD}. */
  threshold?: number;
  /** Must be what the session was made with. @default true */
  strict?: boolean;
  /** An empty index in which to look for candidates. Defaults to an exact search. */
  index?: VectorIndex;
  /** Called with the number of distinct texts that have been placed, and their total. */
  onProgress?: (done: number, total: number) => void;
}

/** One distinct text as `strict` compares it, with the index of each of its copies. */
export interface DistinctText extends Encoded, Exact {
  /** As the caller wrote it, for the session. */
  raw: string;
  indices: number[];
}

export interface DuplicateSearch {
  /** The distinct texts in order, encoded as they are asked for. */
  entries(): AsyncGenerator<DistinctText>;
  /** Whether a name or a literal tells a text apart from any of the others, which costs no inference. */
  differs(newcomer: DistinctText, others: readonly DistinctText[]): Promise<boolean>;
  /** The model's score, if it reaches the threshold. */
  confirm(a: DistinctText, b: DistinctText): Promise<number | undefined>;
  warnings(): Warning[];
}

type Unencoded = Omit<DistinctText, keyof Encoded>;

async function distinctTexts(
  { glossary, ignore, work }: Session,
  texts: readonly string[],
  strict: boolean,
): Promise<Unencoded[]> {
  const distinct = new Map<string, Unencoded>();
  for (const [index, text] of texts.entries()) {
    await work.pause();
    const cleaned = acceptOnce(work.memo, text, `texts[${index}]`);
    // Clean-up hides differences that strict must see, such as the indentation of code.
    const key = strict ? text : cleaned;
    const first = distinct.get(key);
    if (first) first.indices.push(index);
    else distinct.set(key, { raw: text, ...exactOnce({ memo: work.memo, glossary, ignore }, text), indices: [index] });
  }
  return [...distinct.values()];
}

export async function startSearch(
  session: Session,
  texts: readonly string[],
  options: DedupeOptions,
): Promise<DuplicateSearch> {
  const { strict = true, threshold = Math.max(session.model.threshold, DEDUPE_THRESHOLD), onProgress } = options;
  const { work } = session;
  const distinct = await distinctTexts(session, texts, strict);
  const { memo } = work;
  const slotsDiffer = await slotTest(strict ? distinct.map(({ text }) => text) : [], work);
  function differ(a: Exact, b: Exact): boolean {
    const [x, y] = comparable(a.text, b.text, memo);
    // What takes a vocabulary to tell is left to the check.
    return namesDiffer(x, y, memo) || slotsDiffer(a.text, b.text) || strictlyDiffer(a, b, () => true, memo);
  }
  const copies: Copies = new Map();
  const raws = distinct.map(({ raw }) => raw);
  await mapWithPauses(work, raws, (raw) => countCopies(copies, sentenceHashes(session, raw)));
  const warnings = new Set<Warning>();
  return {
    async *entries() {
      for await (const [at, vector] of embedOwnParts(session, raws, copies)) {
        await work.pause();
        yield { ...distinct[at], vector, literals: literalKey(distinct[at].text, memo) };
        onProgress?.(at + 1, distinct.length);
      }
    },
    async differs(newcomer, others) {
      for (const other of others) {
        await work.pause();
        if (strict && differ(other, newcomer)) return true;
      }
      return false;
    },
    async confirm(a, b) {
      const [verdict] = await session.checkMany([{ text_a: a.raw, text_b: b.raw }]);
      // Rows that differ in a literal are what strict is for, and no cause for a warning.
      for (const warning of verdict.warnings) if (warning !== 'literal_mismatch') warnings.add(warning);
      return verdict.score >= threshold ? verdict.score : undefined;
    },
    warnings: () => [...warnings],
  };
}
