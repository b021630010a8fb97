// What knowing-multi learns from. Both of its stages start from one sentence encoder, and share its word table.
import { PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import type { CorpusName, Teaching } from '../data/corpora.ts';
import { ALL, type VerifierRecipe, type Vocabulary } from './recipe.ts';
import { TEACHING, VERIFIER_SCHEDULE } from './verifier.ts';

export const MULTI_BACKBONE = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

export const MULTI_TEACHING: Teaching = {
  teachers: TEACHING.teachers,
  verifierIn: PACKAGE_ARTIFACTS,
  corpora: {
    // Its translators often changed names, so two translations of one request are no sure pair.
    'multi-massive': { rewordings: 5000, neighbours: 3400, edits: 1200, copies: 3 },
    'multi-tatoeba': { neighbours: 10_000, edits: 3000, copies: 2, translations: 10_000 },
    'multi-ui': { neighbours: 1500, edits: 500, copies: 4, translations: 1500 },
    'multi-tldr': { neighbours: 3000, edits: 500, copies: 2, translations: 1000 },
    'multi-xquad': { neighbours: 400, edits: 400, copies: 3, translations: 800 },
    'multi-xcopa': { neighbours: 300, edits: 300, copies: 2, translations: 500 },
    'multi-ntrex': { edits: 400, translations: 600 },
    'wikipedia-en': { rewordings: 2500, neighbours: 1500, edits: 500 },
    mqr: { rewordings: 1500, neighbours: 1000, edits: 800 },
  },
};

export const MULTI_VOCABULARY: Vocabulary = {
  pieces: 35_000,
  scripts: ['Latin', 'Cyrillic', 'Han', 'Hiragana', 'Katakana'],
  countedIn: {
    corpora: Object.keys(MULTI_TEACHING.corpora).filter((name) => name.startsWith('multi-')) as CorpusName[],
    sets: { 'multi-families': 20_000, 'multi-pawsx-zh': ALL },
  },
};

const SCHEDULE = { ...VERIFIER_SCHEDULE, backboneRate: 1.2e-4, headRate: 5e-4 };

export const MULTI_VERIFIER: VerifierRecipe = {
  id: 'verifier-multi',
  backbone: MULTI_BACKBONE,
  vocabulary: MULTI_VOCABULARY,
  teaching: MULTI_TEACHING,
  rounds: [
    {
      name: 'verifier-multi',
      train: [{ 'multi-families': ALL }],
      schedule: SCHEDULE,
    },
  ],
  validate: { 'multi-written': ALL, 'multi-loose': ALL, 'multi-home-assistant': 400 },
};
