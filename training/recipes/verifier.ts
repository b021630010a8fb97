import type { Teaching } from '../data/corpora.ts';
import type { Schedule } from '../fit/schedule.ts';
import { ALL, DEFAULT_VERIFIER, type VerifierRecipe } from './recipe.ts';

/** What the teachers label for the default model. Both of its stages learn from it. */
export const TEACHING: Teaching = {
  teachers: { encoder: 'sentence-transformers/all-MiniLM-L6-v2', entailment: 'cross-encoder/nli-deberta-v3-xsmall' },
  corpora: {
    'wikipedia-en': { rewordings: 4500, neighbours: 4000, edits: 2500 },
    sgd: { rewordings: 5500, neighbours: 3500, edits: 3000 },
    'sgd-system': { rewordings: 2500, neighbours: 1500, edits: 1000 },
    tatoeba: { rewordings: 6500, neighbours: 3000, edits: 6000 },
    mqr: { rewordings: 3800, neighbours: 2000, edits: 4500 },
    nl2bash: { rewordings: 1200, neighbours: 1000, edits: 800 },
    e2e: { rewordings: 1000, neighbours: 800 },
    wikisplit: { rewordings: 1000, edits: 400 },
    clinc150: { rewordings: 6000, neighbours: 3500, edits: 4000 },
    hwu64: { rewordings: 2500, neighbours: 1500, edits: 1500 },
    multidogo: { rewordings: 1500, neighbours: 1000, edits: 500 },
    'bitext-support': { rewordings: 1200, neighbours: 800, edits: 500 },
    dolly: { neighbours: 5000, edits: 4000 },
    'nq-questions': { neighbours: 2500, edits: 1000 },
    tldr: { neighbours: 4500, edits: 3500 },
  },
};

export const VERIFIER_SCHEDULE: Schedule = {
  epochs: 1,
  batchSize: 32,
  backboneRate: 7e-5,
  headRate: 3e-4,
  warmUp: 0.04,
  weightDecay: 0.01,
};

export const VERIFIER: VerifierRecipe = {
  id: DEFAULT_VERIFIER,
  backbone: TEACHING.teachers.entailment,
  vocabulary: { pieces: 48_000, scripts: ['Latin', 'Greek', 'Cyrillic'] },
  teaching: TEACHING,
  rounds: [
    {
      name: 'verifier',
      train: [
        { families: ALL, loose: ALL, paragraphs: ALL, particulars: ALL, generated: ALL, paws: ALL },
        { negation: 2000, 'breaking-nli': 2000, 'condaqa-edits': ALL, 'snli-edits': 1200 },
        { 'wordnet-antonyms': 800, 'wordnet-synonyms': 500 },
      ],
      schedule: VERIFIER_SCHEDULE,
    },
    // The teachers overlook an added condition or one changed word, and doubt loose rewordings. So sure labels follow.
    {
      name: 'verifier-end',
      train: [
        {
          contrasts: ALL,
          loose: ALL,
          families: 7000,
          substitutions: ALL,
          generated: 1000,
          particulars: 600,
          paws: 600,
        },
        { contrasts: ALL, loose: ALL },
      ],
      taught: { rewording: 3000 },
      schedule: { ...VERIFIER_SCHEDULE, backboneRate: 4e-5, headRate: 1e-4, warmUp: 0.08 },
    },
    // With no sentence around them, it takes closely related words for the same. The other sets keep it from forgetting.
    {
      name: 'verifier-words',
      train: [{ subjects: ALL, families: 1200, contrasts: 400, loose: 200, paws: 100 }],
      // Only the teachers' pairs hold its two directions to entailment.
      taught: { rewording: 500, neighbour: 400, qualifiers: 600 },
      schedule: { ...VERIFIER_SCHEDULE, backboneRate: 2e-5, headRate: 5e-5, warmUp: 0.1 },
    },
  ],
  thinning: {
    name: 'verifier-thin',
    keep: 0.72,
    train: [
      { families: 5000, loose: ALL, contrasts: ALL, subjects: 1500, substitutions: 800, paragraphs: 300, paws: 1500 },
      {
        generated: 1000,
        particulars: 1000,
        negation: 300,
        'breaking-nli': 300,
        'condaqa-edits': 400,
        'snli-edits': 300,
      },
    ],
    corpora: {
      'wikipedia-en': { rewordings: 2500, neighbours: 1500, edits: 500 },
      sgd: { rewordings: 1000, neighbours: 500, edits: 300 },
      tatoeba: { rewordings: 1200, neighbours: 600, edits: 1000 },
      mqr: { rewordings: 1500, neighbours: 1000, edits: 800 },
      nl2bash: { rewordings: 400, neighbours: 300 },
      clinc150: { rewordings: 1800, neighbours: 1000, edits: 700 },
      hwu64: { rewordings: 600, neighbours: 400 },
      multidogo: { rewordings: 500, neighbours: 300 },
      dolly: { neighbours: 1500, edits: 700 },
      'nq-questions': { neighbours: 800 },
      tldr: { neighbours: 900, edits: 600 },
    },
    schedule: { ...VERIFIER_SCHEDULE, backboneRate: 7e-5, headRate: 1e-4 },
  },
  validate: { written: 800, paws: 400, families: 400 },
};
