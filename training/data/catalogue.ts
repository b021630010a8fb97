import { readBanking77 } from './readers/banking77.ts';
import { readChinesePairs } from './readers/chinese.ts';
import { readBiosses, readClinicalSts, readSick, readStsb } from './readers/graded.ts';
import { readHomeAssistant, readMassive } from './readers/languages.ts';
import { pairsOfGroups, readOpenPairs, readWordPairs } from './readers/open.ts';
import { readMqp, readMrpc, readParade, readPaws, readQqp } from './readers/paraphrase.ts';
import type { Reader } from './readers/reader.ts';
import { readBreakingNli, readNegation } from './readers/reversals.ts';

/** A set that lives in the folder `KNOWING_DATA`. */
export interface PublicSet {
  licence: string;
  commercial: boolean | null;
  /** @default 'en' */
  language?: 'en' | 'zh';
  /** Its folder within `KNOWING_DATA`. */
  folder: string;
  /** In the order in which `read` takes them. */
  files: string[];
  read: Reader;
  /** How to get a set that cannot simply be fetched. */
  application?: string;
}

/** A set that allows commercial use, and that its user converts to the form of ./readers/open.ts. */
const open = (name: string, licence: string, read: Reader): PublicSet => ({
  licence,
  commercial: true,
  folder: `open/${name}`,
  files: ['data.jsonl.gz'],
  read,
  application: 'Make it from the source that NOTICE names, as docs/training.md describes.',
});

export const PUBLIC_SETS = {
  parade: {
    licence: 'Not stated',
    commercial: null,
    folder: 'pairs-en/parade',
    files: ['PARADE_train.txt.gz', 'PARADE_validation.txt', 'PARADE_test.txt'],
    read: readParade,
  },
  mrpc: {
    licence: 'Microsoft Research Shared Source License',
    commercial: false,
    folder: 'pairs-en/mrpc',
    files: ['msr_paraphrase_train.txt.gz', 'dev_ids.tsv', 'msr_paraphrase_test.txt'],
    read: readMrpc,
  },
  qqp: {
    licence: "Quora's Terms of Service",
    commercial: false,
    folder: 'pairs-en/qqp',
    files: [
      'wang2017/dev.tsv.gz',
      'wang2017/test.tsv.gz',
      'cs224n/quora-dev.csv.gz',
      'cs224n/quora-train-small.csv',
      'cs224n/quora-train-pre-left.csv.gz',
    ],
    read: readQqp,
  },
  paws: {
    licence: 'Free for any purpose, with acknowledgement of Google LLC appreciated',
    commercial: true,
    folder: 'pairs-en/paws-wiki',
    files: ['dev.tsv.gz', 'test.tsv.gz'],
    read: readPaws,
  },
  mqp: { licence: 'Not stated', commercial: null, folder: 'pairs-en/mqp', files: ['mqp.csv'], read: readMqp },
  stsb: {
    licence: 'Scores CC-BY-SA-4.0; texts keep the terms of their sources, some non-commercial',
    commercial: false,
    folder: 'pairs-en/stsb',
    files: ['sts-train.csv', 'sts-dev.csv', 'sts-test.csv'],
    read: readStsb,
  },
  sick: {
    licence: 'CC-BY-NC-SA-3.0',
    commercial: false,
    folder: 'pairs-en/sick',
    files: ['SICK_train.txt', 'SICK_trial.txt', 'SICK_test_annotated.txt'],
    read: readSick,
  },
  negation: {
    licence: 'CC-BY-SA-4.0',
    commercial: true,
    folder: 'pairs-en/negation',
    files: ['wikifactcheck.tsv.gz', 'reviews.tsv.gz'],
    read: readNegation,
  },
  'breaking-nli': {
    licence: 'CC-BY-SA-4.0',
    commercial: true,
    folder: 'pairs-en/breaking-nli',
    files: ['dataset.jsonl.gz'],
    read: readBreakingNli,
  },
  biosses: {
    licence: 'GPL-3.0',
    commercial: true,
    folder: 'pairs-en/biosses',
    files: ['train.tsv', 'dev.tsv', 'test.tsv'],
    read: readBiosses,
  },
  banking77: {
    licence: 'CC-BY-4.0',
    commercial: true,
    folder: 'pairs-en/banking77',
    files: ['train.csv', 'test.csv'],
    read: readBanking77,
  },
  'condaqa-edits': open('condaqa-edits', 'Apache-2.0; its sentences CC-BY-SA', readOpenPairs),
  'snli-edits': open('snli-edits', 'Apache-2.0; its sentences CC-BY-SA-4.0', readOpenPairs),
  'wordnet-antonyms': open('wordnet-antonyms', 'WordNet 3.0 licence', readWordPairs),
  'wordnet-synonyms': open('wordnet-synonyms', 'WordNet 3.0 licence', readWordPairs),
  natcs: open('natcs', 'CDLA-Permissive-2.0', pairsOfGroups('validation', 1000)),
  nlupp: open('nlupp', 'CC-BY-4.0', pairsOfGroups('validation', 1000)),
  'sgd-x': open('sgd-x', 'CC-BY-SA-4.0', pairsOfGroups('validation', 1000)),
  advising: open('advising', 'CC-BY-4.0', pairsOfGroups('test', 1000)),
  'spider-syn': open('spider-syn', 'MIT; its questions CC-BY-SA-4.0', pairsOfGroups('test', 1000)),
  'multi-massive': open('multi-massive', 'CC-BY-4.0', readMassive),
  'multi-home-assistant': open('multi-home-assistant', 'CC-BY-4.0', readHomeAssistant),
  'multi-pawsx-zh': open(
    'multi-pawsx-zh',
    'Free for any purpose, with acknowledgement of Google LLC appreciated',
    readOpenPairs,
  ),
  'clinical-sts': {
    licence: 'Data use agreement, for research only',
    commercial: false,
    folder: 'pairs-en/clinical-sts',
    files: ['clinicalSTS2019.train.txt', 'clinicalSTS2019.test.txt', 'clinicalSTS2019.test.gs.sim.txt'],
    read: readClinicalSts,
    application: 'Ask the organisers of the 2019 n2c2/OHNLP challenge, track 1, for a data use agreement.',
  },
  bq: {
    licence: 'For research only, on written application; not for redistribution',
    commercial: false,
    language: 'zh',
    folder: 'pairs-zh/bq',
    files: ['train.tsv.gz', 'dev.tsv', 'test.tsv'],
    read: readChinesePairs,
    application: 'Write to its publisher, http://icrc.hitsz.edu.cn/Article/show/175.html, with an application.',
  },
  afqmc: {
    licence: 'Not stated',
    commercial: null,
    language: 'zh',
    folder: 'pairs-zh/afqmc',
    files: ['train.tsv.gz', 'dev.tsv'],
    read: readChinesePairs,
  },
} satisfies Record<string, PublicSet>;

export type PublicSetName = keyof typeof PUBLIC_SETS;
