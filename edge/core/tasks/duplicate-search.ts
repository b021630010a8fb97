// What the searches for duplicates share: distinct texts with their vectors, and the two tests of a pair.
import { type Glossary, glossLiterally } from '../knowledge/glossary/glossary.ts';
import { acceptText } from '../text/clean.ts';
import { literalsDiffer } from '../text/literals.ts';
import { namesDiffer } from '../text/names.ts';
import type { Session, Warning } from '../types.ts';
import type { Encoded } from './candidates.ts';
import type { VectorIndex } from './neighbours.ts';
import { slotTest } from './slots.ts';

/** A wrong merge loses data, so unless the caller sets a threshold the model's own is raised to this. */
export const DEDUPE_THRESHOLD = 0.85;

const EMBED_BATCH = 64;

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

/** One distinct text, with the index of each of its copies. */
export interface DistinctText extends Encoded {
  /** As the caller wrote it, for the session. `text` has one name for each of the glossary's terms, for the rules. */
  raw: string;
  indices: number[];
}

export interface DuplicateSearch {
  /** The distinct texts in order, encoded as they are asked for. */
  entries(): AsyncGenerator<DistinctText>;
  /** Whether a name or a literal tells two texts apart, which costs no inference. */
  differ(a: DistinctText, b: DistinctText): boolean;
  /** The model's score, if it reaches the threshold. */
  confirm(a: DistinctText, b: DistinctText): Promise<number | undefined>;
  warnings(): Warning[];
}

function distinctTexts(
  texts: readonly string[],
  strict: boolean,
  glossary: Glossary = [],
): Omit<DistinctText, 'vector'>[] {
  const distinct = new Map<string, Omit<DistinctText, 'vector'>>();
  for (const [index, text] of texts.entries()) {
    const cleaned = acceptText(text, `texts[${index}]`);
    // Clean-up hides differences that strict must see, such as the indentation of code.
    const key = strict ? text : cleaned;
    const first = distinct.get(key);
    if (first) first.indices.push(index);
    else distinct.set(key, { raw: text, text: glossLiterally(glossary, text), indices: [index] });
  }
  return [...distinct.values()];
}

export function startSearch(session: Session, texts: readonly string[], options: DedupeOptions): DuplicateSearch {
  const { strict = true, threshold = Math.max(session.model.threshold, DEDUPE_THRESHOLD), onProgress } = options;
  const distinct = distinctTexts(texts, strict, session.glossary);
  const rules = strict ? [namesDiffer, slotTest(distinct.map(({ text }) => text)), literalsDiffer] : [];
  const warnings = new Set<Warning>();
  return {
    async *entries() {
      for (let start = 0; start < distinct.length; start += EMBED_BATCH) {
        const batch = distinct.slice(start, start + EMBED_BATCH);
        const vectors = await session.embed(batch.map(({ raw }) => raw));
        for (const [offset, entry] of batch.entries()) {
          yield { ...entry, vector: vectors[offset] };
          onProgress?.(start + offset + 1, distinct.length);
        }
      }
    },
    differ: (a, b) => rules.some((rule) => rule(a.text, b.text)),
    async confirm(a, b) {
      const [verdict] = await session.checkMany([{ text_a: a.raw, text_b: b.raw }]);
      // Rows that differ in a literal are what strict is for, and no cause for a warning.
      for (const warning of verdict.warnings) if (warning !== 'literal_mismatch') warnings.add(warning);
      return verdict.score >= threshold ? verdict.score : undefined;
    },
    warnings: () => [...warnings],
  };
}
