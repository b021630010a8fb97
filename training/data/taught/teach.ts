// Pairs that the teachers have labelled. Each corpus's are kept in `runs`, so a run that was stopped resumes.

import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sigmoid } from '../../../edge/core/models/probability.ts';
import { createOnce } from '../../../edge/core/once.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import { replaceFile } from '../../../edge/node/outputs.ts';
import { fingerprintOf } from '../../fit/checkpoint.ts';
import { CORPORA, type CorpusName, loadCorpus, type Quota, type Teaching, THESAURUS_SETS } from '../corpora.ts';
import type { Example } from '../example.ts';
import { loadSet, withoutHeldOut } from '../sets.ts';
import { type Drawn, drawPairs } from './draw.ts';
import type { Thesaurus } from './edits.ts';
import { loadTeachers, type Opinion, teachersLogit } from './teachers.ts';

const TAUGHT_FORMAT = 1;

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

export async function taughtPairs({ teachers: names, corpora }: Teaching, runs: string): Promise<Example[]> {
  const once = createOnce();

  async function label(name: CorpusName, quota: Quota): Promise<(Drawn & Opinion)[]> {
    const texts = await loadCorpus(name);
    const { embed, ask } = await once('teachers', () => loadTeachers(names));
    const thesaurus = await once('thesaurus', loadThesaurus);
    const pairs = await drawPairs(texts, CORPORA[name], quota, { embed, thesaurus, random: seededRandom(1) });
    const opinions = await ask(`Labelling ${name}`, pairs);
    return pairs.map((pair, index) => ({ ...pair, ...opinions[index] }));
  }

  const examples: Example[] = [];
  await mkdir(join(runs, 'taught'), { recursive: true });
  for (const [source, quota] of Object.entries(corpora) as [CorpusName, Quota][]) {
    const fingerprint = fingerprintOf([TAUGHT_FORMAT, names, quota], new Map()).slice(0, 8);
    const path = join(runs, 'taught', `${source}-${fingerprint}.json`);
    if (!existsSync(path)) {
      await replaceFile(path, JSON.stringify({ format: TAUGHT_FORMAT, pairs: await label(source, quota) }));
    }
    for (const pair of JSON.parse(await readFile(path, 'utf8')).pairs as (Drawn & Opinion)[]) {
      const { text_a, text_b, kind, prior, inferences } = pair;
      const target = sigmoid(teachersLogit(pair) + prior);
      examples.push({ text_a, text_b, kind, inferences, source, target, label: target < 0.5 ? 0 : 1 });
    }
  }
  return withoutHeldOut(examples, 'train', 'en');
}
