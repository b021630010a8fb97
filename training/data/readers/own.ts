import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import { generatePairs } from '../generated/generate.ts';
import { generateParticulars } from '../generated/particulars.ts';
import { pick } from '../generated/scene.ts';
import { generateSubstitutions } from '../generated/substitutions.ts';
import { intentPairs, nearestIntents } from '../intents.ts';
import { labelIn, readRows } from '../table.ts';
import { readFamiliesIn, readWrittenIn } from './languages.ts';
import { readPairs } from './open.ts';
import { type Row, row, SPLIT_SEED, type Splits, splitByGroup } from './reader.ts';

const WRITTEN = join(import.meta.dirname, '..', 'written');

/** The sets that come with the repository. All are model-labelled. */
export const OWN_SETS = {
  generated: async (): Promise<Splits> => ({
    train: generatePairs(5000, SPLIT_SEED + 1),
    validation: generatePairs(2000, SPLIT_SEED),
  }),
  particulars: async (): Promise<Splits> => ({ train: generateParticulars(5400, SPLIT_SEED) }),
  families: readFamilies,
  loose: async (): Promise<Splits> => splitByGroup(await readWritten('loose.tsv'), { validation: 0.5, test: 0 }),
  paragraphs: async (): Promise<Splits> => ({ train: inParagraphs((await readFamilies()).train, 2000) }),
  contrasts: async (): Promise<Splits> => ({ train: await readWritten('contrasts.tsv') }),
  subjects: async (): Promise<Splits> => ({ train: await readWritten('subjects.tsv') }),
  substitutions: async (): Promise<Splits> => {
    const firsts = [...Map.groupBy((await readFamilies()).train, ({ group }) => group).values()].map(
      ([{ text_a }]) => text_a,
    );
    return { train: generateSubstitutions(firsts, 2800, SPLIT_SEED) };
  },
  written: async (): Promise<Splits> => ({ validation: await readCalibration() }),
  'in-context': async (): Promise<Splits> => ({ validation: inContext(await readCalibration(), 600) }),
  intents: async (): Promise<Splits> => {
    const path = join(WRITTEN, 'intents.tsv');
    const texts = await readRows(path, { columns: 3, header: true }, ([text, intent]) => ({ text, intent }));
    return { validation: intentPairs(texts, nearestIntents(texts), 1200, SPLIT_SEED) };
  },
  // Pairs that were once misjudged. Tests hold the default to them, so nothing may train on them.
  reported: async (): Promise<Splits> => ({ test: await readPairs(join(WRITTEN, 'reported.jsonl')) }),
  suite: async (): Promise<Splits> => ({ test: await readWritten('behavioural-suite.tsv') }),
  terms: readTerms,
  'multi-families': readFamiliesIn,
  'multi-paragraphs': async (): Promise<Splits> => {
    const inOne = (await readFamiliesIn()).train.filter(({ text_a, group }) => text_a !== group);
    const languages = [...Map.groupBy(inOne, ({ language }) => language).values()];
    return { train: languages.flatMap((pairs) => inParagraphs(pairs, 400)) };
  },
  'multi-contrasts': async (): Promise<Splits> => ({ train: await readWrittenIn('contrasts.tsv') }),
  'multi-edits': async (): Promise<Splits> => ({ train: await readWrittenIn('edits.tsv') }),
  'multi-written': async (): Promise<Splits> => ({ validation: await readWrittenIn('calibration.tsv') }),
  'multi-loose': async (): Promise<Splits> => ({ validation: await readWrittenIn('loose.tsv') }),
  'multi-everyday': async (): Promise<Splits> => ({ test: await readWrittenIn('everyday.tsv') }),
  'multi-suite': async (): Promise<Splits> => ({ test: await readWrittenIn('suite.tsv') }),
};

/** `names` are a term, another name for it, and a look-alike. */
export const readTermRows = (): Promise<{ question: string; names: string[] }[]> =>
  readRows(join(WRITTEN, 'terms.tsv'), { columns: 4, header: true }, ([question, ...names]) => ({ question, names }));

/** Every second row is for testing. A question about one name meets the same about the other, and about the look-alike. */
async function readTerms(): Promise<Splits> {
  const rows = (await readTermRows()).map(({ question, names }, at) => {
    const [term, other, lookAlike] = names.map((name) => question.replace('{}', name));
    const more = { group: names[0] };
    return [row(term, other, true, more), row(at % 4 < 2 ? term : other, lookAlike, false, more)];
  });
  const [validation, test] = [0, 1].map((rest) => rows.filter((_, at) => at % 2 === rest).flat());
  return { validation, test };
}

async function readCalibration(): Promise<Row[]> {
  const files = (await readdir(WRITTEN)).filter((file) => /^calibration-.*\.tsv$/.test(file)).sort();
  return (await Promise.all(files.map(readWritten))).flat();
}

/** Pairs set among one to four other sentences, the same on both sides, as in a ticket or a prompt. */
function inContext(pairs: Row[], count: number): Row[] {
  const random = seededRandom(SPLIT_SEED);
  const sentences = pairs.map(({ text_a }) => text_a).filter((text) => /^[A-Z].*\.$/.test(text));
  const below = (limit: number): number => Math.floor(random() * limit);
  return shuffled(pairs, random)
    .slice(0, count)
    .map((pair) => {
      const others = Array.from({ length: 1 + below(4) }, () => sentences[below(sentences.length)]);
      const place = below(others.length + 1);
      const among = (text: string): string => others.toSpliced(place, 0, text.replace(/(?<=\w)$/, '.')).join(' ');
      return { ...pair, text_a: among(pair.text_a), text_b: among(pair.text_b) };
    });
}

/**
 * A family is a text, some that mean the same and some that do not. Each meets the first text, and those that mean the
 * same also meet each other and one that does not, which makes pairs that are reworded and reversed at once.
 */
async function readFamilies(): Promise<Required<Splits>> {
  const members = await readRows(
    join(WRITTEN, 'families.tsv'),
    { columns: 4, header: true },
    ([group, label, kind, text]) => ({ group, same: labelIn(label), kind, text }),
  );
  const random = seededRandom(SPLIT_SEED);
  const rows = [...Map.groupBy(members, ({ group }) => group).values()].flatMap(([first, ...others]) => {
    const same = others.filter((member) => member.same);
    const different = shuffled(
      others.filter((member) => !member.same),
      random,
    );
    const meet = (a: typeof first, { text, same, kind, group }: typeof first): Row =>
      row(a.text, text, same, { kind, group });
    return [
      ...others.map((member) => meet(first, member)),
      ...same.flatMap((member, at) => same.slice(at + 1).map((later) => meet(member, later))),
      ...same.slice(0, different.length).map((member, at) => meet(member, different[at])),
    ];
  });
  return splitByGroup(rows, { validation: 0.06, test: 0 });
}

/** Two or three pairs end to end, which mean the same only when each does. */
function inParagraphs(pairs: Row[], count: number): Row[] {
  const random = seededRandom(SPLIT_SEED);
  const sentences = pairs.filter(({ text_a, text_b }) =>
    [text_a, text_b].every((text) => /^(.{20,110}[.?]|.{6,40}[。？])$/.test(text)),
  );
  const same = sentences.filter(({ label }) => label === 1);
  return shuffled(sentences, random)
    .slice(0, count)
    .map((pair) => {
      const others = Array.from({ length: random() < 0.7 ? 1 : 2 }, () => pick(same, random));
      const parts = shuffled(
        [pair, ...others.map((one) => (random() < 0.5 ? one : { ...one, text_b: one.text_a }))],
        random,
      );
      const [text_a, text_b] = (['text_a', 'text_b'] as const).map((side) => parts.map((part) => part[side]).join(' '));
      return { ...pair, text_a, text_b };
    });
}

function readWritten(file: string): Promise<Row[]> {
  return readRows(join(WRITTEN, file), { columns: 5, header: true }, ([a, b, label, kind]) =>
    row(a, b, labelIn(label), { kind }),
  );
}
