// Pairs that the teachers have labelled. Each corpus's are kept in `runs`, so a run that was stopped resumes.

import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sigmoid } from '../../../edge/core/models/probability.ts';
import { createOnce } from '../../../edge/core/once.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import { folderReader } from '../../../edge/node/host.ts';
import { replaceFile } from '../../../edge/node/outputs.ts';
import { importVerifier } from '../../export/verifier.ts';
import { fingerprintOf } from '../../fit/checkpoint.ts';
import { withOpinions } from '../../fit/verifier-task.ts';
import type { Pretrained } from '../../models/pretrained.ts';
import { CORPORA, type CorpusName, loadCorpus, type Quota, type Teaching, THESAURUS_SETS } from '../corpora.ts';
import type { Example } from '../example.ts';
import { loadSet, withoutHeldOut } from '../sets.ts';
import { carried } from './carry.ts';
import { type Drawn, drawPairs } from './draw.ts';
import type { Thesaurus } from './edits.ts';
import { loadTeachers, type Opinion, type Teachers, teachersLogit } from './teachers.ts';

const TAUGHT_FORMAT = 1;
/** A label is less sure once its texts are translated. */
const CARRIED_SHARE = 0.8;

async function loadThesaurus(): Promise<Thesaurus> {
  const tables = [];
  for (const name of THESAURUS_SETS) {
    const table = new Map<string, string[]>();
    for (const { text_a: a, text_b: b } of await loadSet(name, 'train')) {
      table.set(a, [...(table.get(a) ?? []), b]).set(b, [...(table.get(b) ?? []), a]);
    }
    tables.push(table);
  }
  return { opposites: tables[0], synonyms: tables[1] };
}

/** What `make` gives is kept in a file, whose name follows from all that decides it. */
async function kept<T>(runs: string, name: string, fingerprint: string, make: () => Promise<T[]>): Promise<T[]> {
  const path = join(runs, 'taught', `${name}-${fingerprint.slice(0, 8)}.json`);
  await mkdir(dirname(path), { recursive: true });
  if (!existsSync(path)) await replaceFile(path, JSON.stringify({ format: TAUGHT_FORMAT, pairs: await make() }));
  return JSON.parse(await readFile(path, 'utf8')).pairs;
}

/** The pairs drawn from each corpus, after `finish`. */
async function fromCorpora<T extends Drawn>(
  { teachers: names, corpora }: Teaching,
  runs: string,
  suffix: string,
  finish: (pairs: Drawn[], title: string, teachers: Teachers) => Promise<T[]>,
): Promise<(T & { source: string })[]> {
  const once = createOnce();
  const all = [];
  for (const [source, { copies: _, translations: __, ...quota }] of Object.entries(corpora) as [CorpusName, Quota][]) {
    const pairs = await kept(
      runs,
      source + suffix,
      fingerprintOf([TAUGHT_FORMAT, names, quota], new Map()),
      async () => {
        const texts = await loadCorpus(source);
        const teachers = await once('teachers', () => loadTeachers(names));
        const tools = {
          embed: teachers.embed,
          thesaurus: await once('thesaurus', loadThesaurus),
          random: seededRandom(1),
        };
        return finish(await drawPairs(texts, CORPORA[source], quota, tools), `Labelling ${source}`, teachers);
      },
    );
    all.push(pairs.map((pair) => ({ ...pair, source })));
  }
  return withoutHeldOut(all.flat(), 'train', 'en');
}

/** The pair with the target and the label that follow from a logit of "the same". */
export const aimedAt = <T>(pair: T, logit: number): T & Pick<Example, 'target' | 'label'> => ({
  ...pair,
  target: sigmoid(logit),
  label: logit < 0 ? 0 : 1,
});

/** Until a teacher has read them, their targets say only how they were made. */
export async function drawnPairs(teaching: Teaching, runs: string): Promise<(Example & Drawn)[]> {
  const pairs = await fromCorpora(teaching, runs, '-drawn', async (drawn) => drawn);
  return pairs.map((pair) => aimedAt(pair, pair.prior));
}

async function carriedPairs(teaching: Teaching, artifacts: string, runs: string): Promise<Example[]> {
  const verifier = await importVerifier(folderReader(artifacts));
  const judged = await judgedBy(verifier, 'carried', await drawnPairs(teaching, runs), runs);
  const english = judged.map(({ inferences, prior = 0, ...pair }) =>
    aimedAt({ ...pair, inferences: inferences.slice(0, 6) }, CARRIED_SHARE * (inferences[6] + prior)),
  );
  return withoutHeldOut(await carried(english, teaching.corpora), 'train', 'multi');
}

export async function taughtPairs(teaching: Teaching, runs: string): Promise<Example[]> {
  if (teaching.verifierIn) return carriedPairs(teaching, teaching.verifierIn, runs);
  const pairs = await fromCorpora(teaching, runs, '', async (drawn, title, { ask }) => {
    const opinions = await ask(title, drawn);
    return drawn.map((pair, index) => ({ ...pair, ...opinions[index] }));
  });
  return pairs.map((pair) => aimedAt(pair, teachersLogit(pair) + pair.prior));
}

/** The pairs with a trained verifier's seven logits. */
export function judgedBy(
  verifier: Pretrained,
  name: string,
  pairs: (Example & Partial<Drawn>)[],
  runs: string,
): Promise<(Example & Partial<Drawn> & Pick<Opinion, 'inferences'>)[]> {
  const fingerprint = fingerprintOf([TAUGHT_FORMAT, pairs], verifier.weights);
  return kept(runs, name, fingerprint, () => withOpinions(`Labelling for ${name}`, verifier, pairs));
}
