// What knowing-multi learns from. Both of its stages start from one sentence encoder, and share its word table.
import { PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import type { CorpusName, Teaching } from '../data/corpora.ts';
import { LANGUAGES } from '../data/readers/languages.ts';
import { ALL, type Recipe, type VerifierRecipe, type Vocabulary } from './recipe.ts';
import { TEACHING, VERIFIER_SCHEDULE } from './verifier.ts';

const BACKBONE = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

const MULTI_TEACHING: Teaching = {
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

const VOCABULARY: Vocabulary = {
  pieces: 35_000,
  scripts: ['Latin', 'Cyrillic', 'Han', 'Hiragana', 'Katakana'],
  countedIn: {
    corpora: Object.keys(MULTI_TEACHING.corpora).filter((name) => name.startsWith('multi-')) as CorpusName[],
    sets: { 'multi-families': 20_000, 'multi-pawsx-zh': ALL },
  },
};

const SCHEDULE = { ...VERIFIER_SCHEDULE, backboneRate: 1.2e-4, headRate: 5e-4 };

const MULTI_VERIFIER: VerifierRecipe = {
  id: 'verifier-multi',
  backbone: BACKBONE,
  vocabulary: VOCABULARY,
  teaching: MULTI_TEACHING,
  rounds: [
    // What it learns in English carries over, since the checkpoint gives a word and its translation like states.
    {
      name: 'verifier-multi',
      train: [
        { 'multi-families': 10_500, 'multi-pawsx-zh': 450 },
        { families: 5400, contrasts: 600, loose: 250, subjects: 850, generated: 600, particulars: 450, paws: 450 },
      ],
      taught: { rewording: 5500, neighbour: 10_400, translation: 4200, synonyms: 800, opposites: 650, roles: 200 },
      schedule: { ...SCHEDULE, warmUp: 0.15 },
    },
    // Pruned, both stages fit the limit on the artifacts' size.
    {
      name: 'verifier-multi-thin',
      keep: 0.78,
      train: [
        { 'multi-families': ALL, 'multi-contrasts': ALL, 'multi-paragraphs': 1200, 'multi-pawsx-zh': 600 },
        { 'multi-contrasts': ALL, families: 1500 },
      ],
      taught: { rewording: 6500, neighbour: 9000, translation: 2000, synonyms: 600, opposites: 400 },
      schedule: { ...SCHEDULE, backboneRate: 1e-4, headRate: 3e-4 },
    },
    // Until now, words that moved have nearly always changed the meaning.
    {
      name: 'verifier-multi-order',
      train: [{ 'multi-edits': ALL, 'multi-families': 3000, 'multi-contrasts': 600 }, { 'multi-edits': ALL }],
      taught: { rewording: 600, neighbour: 900, translation: 200 },
      schedule: { ...SCHEDULE, backboneRate: 4e-5, headRate: 1.5e-4, warmUp: 0.1 },
    },
    // Most pairs in two languages were translations, so it takes related texts for those.
    {
      name: 'verifier-multi-across',
      train: [{ 'multi-edits': 1000, 'multi-families': 3600, 'multi-contrasts': 1200 }],
      taught: { across: 3200, translation: 500 },
      schedule: { ...SCHEDULE, backboneRate: 3e-5, headRate: 1e-4, warmUp: 0.1 },
    },
  ],
  validate: { 'multi-written': ALL, 'multi-loose': ALL, 'multi-home-assistant': 400 },
};

export const MULTI: Recipe = {
  name: 'knowing-multi',
  id: 'knowing-multi',
  backbone: BACKBONE,
  languages: [...LANGUAGES, 'en'],
  vocabulary: VOCABULARY,
  encoder: 'aligned',
  mixing: 'gate',
  outlineVectors: 'pack',
  freezeWords: true,
  blend: 0.3,
  train: { 'multi-families': 3000, 'multi-contrasts': ALL },
  taught: { teaching: MULTI_TEACHING, pairs: 6000 },
  verifier: MULTI_VERIFIER,
  validate: { 'multi-loose': ALL, 'multi-massive': 800 },
  calibrate: {
    'multi-written': ALL,
    'multi-loose': ALL,
    'multi-massive': 1000,
    'multi-home-assistant': 200,
  },
  test: { 'multi-everyday': ALL, 'multi-massive': ALL, 'multi-suite': ALL },
  schedule: { ...SCHEDULE, backboneRate: 4e-5, headRate: 3e-4, warmUp: 0.08 },
  seeds: [1],
};
