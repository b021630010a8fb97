import { createEngine } from '../../../edge/core/engine.ts';
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import type { DuplicateGroup } from '../../../edge/core/tasks/dedupe.ts';
import { exactIndex } from '../../../edge/core/tasks/neighbours.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { pairsWithin, runDedupe, type Setup } from './setup.ts';

/** Values come in look-alike pairs, which are the hardest to tell apart. */
const VALUES = {
  person: 'Ann|Anna|Jon|John|Erik|Eric|Mark|Marc|Grace|Rose|Priya Nair|Priya Nayar|Omar|Umar',
  account: 'dkim|dkin|mlopez|mlopes|t.berg|t.borg|oliver|olivia|chris|kris|sam|samuel|noor|nora',
  place: 'Austria|Australia|Genoa|Geneva|Newark|New York|Slovakia|Slovenia|Lyon|Lyons|Bern|Bonn|Cork|York',
  number: '1041|1014|1042|10410|7|17|70|3.5|3.50001|250|205|twelve|twenty|0042',
  id: 'AB-104|AB-140|BA-104|x7f3|x7f8|2291-A|2291-B|K9|K19|ord_88|ord_89|77-1|77-2|Z0001',
};

/** Two wordings of each message, so that there are right merges to make. */
const TEMPLATES: [keyof typeof VALUES, string, string][] = [
  ['person', '{} cannot open the shared calendar.', '{} is unable to open the shared calendar.'],
  ['person', '{}, your library books are due back.', '{}, your library books need to be returned.'],
  ['person', 'Add {} to the night shift rota', 'Please put {} on the night shift rota'],
  ['account', 'reset the password of {} today', 'please reset the password for {} today'],
  ['account', '{} was locked out of the wiki', '{} got locked out of the wiki'],
  ['place', 'The shipment to {} is delayed.', 'The shipment to {} is running late.'],
  ['place', 'OFFICE IN {} CLOSED FOR REPAIRS', 'The office in {} is closed for repairs'],
  ['number', 'Meter reading {} was rejected', 'The meter reading {} has been rejected'],
  ['number', 'We ordered {} metres of cable.', 'We placed an order for {} metres of cable.'],
  ['id', 'Where is parcel {} right now?', 'Where is parcel {} at the moment?'],
];

export function numberedRows(count: number): string[] {
  return Array.from({ length: count }, (_, row) => TEMPLATES[row % TEMPLATES.length][1].replace('{}', `${1000 + row}`));
}

const COSINES = [0.85, 0.9, 0.95];

/** What a user would do with vectors alone: a text goes to the nearest kept one, if that is near enough. */
function cosineGroups(vectors: Float32Array[], least: number): DuplicateGroup[] {
  const kept = exactIndex();
  const groups: DuplicateGroup[] = [];
  for (const [index, vector] of vectors.entries()) {
    const [nearest] = kept.nearest(vector, 1);
    if (nearest?.cosine >= least) groups[nearest.id].duplicates.push({ index, score: nearest.cosine });
    else kept.add(groups.push({ keep: index, duplicates: [] }) - 1, vector);
  }
  return groups;
}

/** A merge is two rows in one group. It is right when they are wordings of one message with one value. */
export async function measureTemplates(setup: Setup): Promise<object> {
  const ordered = TEMPLATES.flatMap(([kind, ...wordings], template) =>
    VALUES[kind]
      .split('|')
      .flatMap((value) => wordings.map((wording) => ({ text: wording.replace('{}', value), template, value }))),
  );
  const rows = shuffled(ordered, seededRandom(1));
  const texts = rows.map(({ text }) => text);
  function mergesOf(groups: DuplicateGroup[]): { right: number; wrong: string[][] } {
    const merges = pairsWithin(groups).map((pair) => pair.map((index) => rows[index]));
    const wrong = merges.filter(([a, b]) => a.template !== b.template || a.value !== b.value);
    return { right: merges.length - wrong.length, wrong: wrong.map((pair) => pair.map(({ text }) => text)) };
  }
  const engine = createEngine(await nodeHost({ artifacts: setup.artifacts, threads: 1 }));
  const { groups, cost } = await runDedupe(texts, setup, engine);
  const vectors = await (await engine.session()).embed(texts);
  const byCosine = COSINES.map((cosine) => {
    const { right, wrong } = mergesOf(cosineGroups(vectors, cosine));
    return { cosine, right, wrong: wrong.length };
  });
  return { ...cost, possible: rows.length / 2, ...mergesOf(groups), byCosine };
}
