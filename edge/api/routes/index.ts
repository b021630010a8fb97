import { batchRoute } from './batch.ts';
import { dedupeRoute } from './dedupe.ts';
import { experimentRoute } from './experiment.ts';
import { faqRoute } from './faq.ts';
import { feedbackRoute } from './feedback.ts';
import { healthRoute } from './health.ts';
import { matchRoute } from './match.ts';
import { modelsRoute } from './models.ts';
import { paraphraseRoute } from './paraphrase.ts';
import { rerankRoutes } from './rerank.ts';
import type { Route } from './route.ts';
import { statusRoute } from './status.ts';

/** The app, the OpenAPI document and the reference page are all made from this list. */
export const ROUTES: readonly Route[] = [
  paraphraseRoute,
  batchRoute,
  ...rerankRoutes,
  dedupeRoute,
  matchRoute,
  faqRoute,
  feedbackRoute,
  experimentRoute,
  modelsRoute,
  healthRoute,
  statusRoute,
];
