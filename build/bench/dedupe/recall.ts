import { createEngine } from '../../../edge/core/engine.ts';
import { dedupe, dedupeSessionOptions } from '../../../edge/core/tasks/dedupe.ts';
import { duplicatePairs } from '../../../edge/core/tasks/duplicate-pairs.ts';
import { DEDUPE_THRESHOLD } from '../../../edge/core/tasks/duplicate-search.ts';
import type { Session } from '../../../edge/core/types.ts';
import { dot } from '../../../edge/core/vectors.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { rememberingVerifier } from '../../../training/evaluate/remember.ts';
import { mapWithProgress } from '../../../training/progress.ts';
import { bankingTexts, pairsWithin, type Setup } from './setup.ts';

/** The search was tuned on the first thousand texts, so the last thousand measure it. */
const SAMPLE = 1000;
/** All half a million pairs would take five hours. Duplicates below this are not counted, so a share is an upper bound. */
const FLOOR = 0.5;
const BANDS = [0.8, 0.75, 0.7, 0.65, 0.6, 0.55, FLOOR];

interface Checked {
  first: number;
  second: number;
  cosine: number;
  duplicate: boolean;
}

/** A strict check of every pair that is not far apart. It knows nothing of dedupe's candidates or its rules for names. */
async function checkAll(session: Session, texts: string[]): Promise<Checked[]> {
  const vectors = await session.embed(texts);
  const near = vectors.flatMap((vector, second) =>
    vectors
      .slice(0, second)
      .map((other, first) => ({ first, second, cosine: dot(other, vector) }))
      .filter(({ cosine }) => cosine >= FLOOR),
  );
  return mapWithProgress('Checking', near, async (some) => {
    const verdicts = await session.checkMany(
      some.map(({ first, second }) => ({ text_a: texts[first], text_b: texts[second] })),
    );
    return some.map((pair, at) => ({ ...pair, duplicate: verdicts[at].score >= DEDUPE_THRESHOLD }));
  });
}

function byCosine(checked: Checked[]): object[] {
  return BANDS.map((from, at) => {
    const band = checked.filter(({ cosine }) => cosine >= from && cosine < (BANDS[at - 1] ?? Infinity));
    return { from, pairs: band.length, duplicates: band.filter(({ duplicate }) => duplicate).length };
  });
}

/** Shares of the duplicate pairs in a sample of Banking77. */
export async function measureRecall({ artifacts, verify, runs }: Setup): Promise<object> {
  const texts = (await bankingTexts()).slice(-SAMPLE);
  const host = await nodeHost({ artifacts, threads: 1 });
  const engine = createEngine(host, { openVerifier: (name) => rememberingVerifier(host, name, runs) });
  const session = await engine.session(dedupeSessionOptions({ verify }));
  const checked = await checkAll(session, texts);
  const duplicates = checked.filter(({ duplicate }) => duplicate);
  const share = (test: (pair: Checked) => boolean): number => duplicates.filter(test).length / duplicates.length;
  const shareAmong = (pairs: number[][]): number => {
    const keys = new Set(pairs.map(String));
    return share(({ first, second }) => keys.has(String([first, second])));
  };

  const { pairs } = await duplicatePairs(session, texts);
  const { groups } = await dedupe(session, texts);
  const removed = new Set(groups.flatMap((group) => group.duplicates.map(({ index }) => index)));
  return {
    version: session.model.version,
    duplicatePairs: duplicates.length,
    byCosine: byCosine(checked),
    listedAsPairs: shareAmong(pairs.map(({ first, second }) => [first, second])),
    inOneGroup: shareAmong(pairsWithin(groups)),
    notBothKept: share(({ first, second }) => removed.has(first) || removed.has(second)),
    removed: removed.size,
  };
}
