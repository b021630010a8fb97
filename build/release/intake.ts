// Gathers a model's labelled pairs. They are known by their content, so a file that is only saved again is not new.
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readersOf } from '../../edge/core/models/language.ts';
import type { Pair } from '../../edge/core/types.ts';
import { describeFile } from '../../edge/node/hashes.ts';
import { readLabelledPairs } from '../../edge/tables/labelled-pairs.ts';
import { pairKey } from '../../training/data/keys.ts';
import { approvedPairs, identityOf } from '../cloudflare/feedback.ts';
import { KEY_FILE, readKeyFile } from '../keys/key-file.ts';
import type { Config, ModelConfig } from './config.ts';
import { filesIn, hashOf } from './files.ts';

/** Notes, a download in progress, and the lock file that a spreadsheet keeps beside an open one. */
const NOT_DATA = /^(readme|~\$|thumbs\.db$|desktop\.ini$)|\.(md|part|partial|crdownload|tmp|bak)$|~$/i;

export interface Labelled extends Pair {
  label: 0 | 1;
  group?: string;
}

/** A line of a model's card. */
export interface DataRecord {
  name: string;
  pairs?: number;
  sha256: string;
}

export interface Intake {
  /** Each pair once and in a fixed order, less the frozen ones. */
  pairs: Labelled[];
  /** Changes when there is something new to learn from. */
  key: string;
  data: DataRecord[];
  frozen: Labelled[];
  /** How many pairs were kept out of training because they are frozen. */
  heldOut: number;
}

const bare = ({ text_a, text_b, label, group }: Labelled): Labelled => ({ text_a, text_b, label, group });

/** The last label of each pair counts, so that a later file can correct an earlier one. */
export function mergePairs(pairs: readonly Labelled[], frozen: readonly Pair[]): Labelled[] {
  const heldOut = new Set(frozen.map(pairKey));
  const latest = new Map(pairs.filter((pair) => !heldOut.has(pairKey(pair))).map((pair) => [identityOf(pair), pair]));
  return [...latest.keys()].sort().map((identity) => bare(latest.get(identity) as Labelled));
}

async function readFolder(path: string, frozenFile?: string): Promise<{ pairs: Labelled[]; record: DataRecord }[]> {
  const found = await stat(path).catch((cause) => {
    throw new Error(`${path} does not exist. Make that folder for labelled pairs, or change "pairs".`, { cause });
  });
  const names = found.isDirectory() ? (await filesIn(path)).filter((name) => !NOT_DATA.test(basename(name))) : [''];
  const files = [];
  for (const name of names.filter((name) => join(path, name) !== frozenFile)) {
    const pairs = await readLabelledPairs(join(path, name));
    const { sha256 } = await describeFile(join(path, name));
    files.push({ pairs, record: { name: name || basename(path), pairs: pairs.length, sha256 } });
  }
  return files;
}

async function readFeedback(
  source: Config['feedback'],
  languages: string[],
): Promise<{ pairs: Labelled[]; key: unknown }> {
  const file = source.keys ?? KEY_FILE;
  const keys = await readKeyFile(file);
  if (keys.length === 0) throw new Error(`Feedback needs the approved keys, and ${file} has none. Set feedback.keys.`);
  const isRead = ({ text_a, text_b }: Pair): boolean => readersOf([{ languages }], [text_a, text_b]).length > 0;
  const pairs = (await approvedPairs(source)).filter(isRead).map(bare);
  // Old rows expire every day, which is nothing new. A later label is, and so is a change in whose labels count.
  const approved = keys.filter(({ approved }) => approved).map(({ sha256 }) => sha256);
  return { pairs, key: pairs.length > 0 ? [pairs.at(-1), approved] : null };
}

/** Feedback counts only in the model's `languages`. */
export async function takeIn(model: ModelConfig, source: Config['feedback'], languages = ['en']): Promise<Intake> {
  const frozen = model.frozen ? (await readLabelledPairs(model.frozen.file)).map(bare) : [];
  const files = model.pairs === undefined ? [] : await readFolder(model.pairs, model.frozen?.file);
  const feedback = model.feedback ? await readFeedback(source, languages) : { pairs: [], key: null };
  const filed = files.flatMap(({ pairs }) => pairs);
  // The owner's own files come last, and so overrule a caller.
  const all = [...feedback.pairs, ...filed];
  const pairs = mergePairs(all, frozen);
  const fed = { name: 'feedback', pairs: feedback.pairs.length, sha256: hashOf(feedback.pairs) };
  const learnt = mergePairs(filed, frozen).map((pair) => [identityOf(pair), pair.label, pair.group]);
  return {
    pairs,
    key: hashOf([learnt, feedback.key && [feedback.key, frozen.map(pairKey).sort()]]),
    data: [...files.map(({ record }) => record), ...(fed.pairs > 0 ? [fed] : [])],
    frozen,
    heldOut: mergePairs(all, []).length - pairs.length,
  };
}
