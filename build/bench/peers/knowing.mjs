// The contender Knowing: the built library, as a user imports it.
import { load } from '../../../dist/library/library.js';
import { serve } from './serve.mjs';

const knowing = await load({ threads: 1, ...JSON.parse(process.argv[2]) });
const scoresOf = (verdicts) => verdicts.map(({ score }) => score);
await serve({
  score: async ({ pairs }) => scoresOf(await knowing.checkMany(pairs)),
  rank: async ({ query, documents }) => scoresOf(await knowing.rank(query, documents)),
});
