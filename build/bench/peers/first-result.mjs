// What a user of transformers.js writes to compare two texts: the peer of `npm run bench:start`.
import { cos_sim, env, pipeline } from '@huggingface/transformers';

const [models, model, ...texts] = process.argv.slice(2);
env.allowRemoteModels = false;
env.localModelPath = models;
const embed = await pipeline('feature-extraction', model, { dtype: 'q8' });
const [a, b] = (await embed(texts, { pooling: 'mean', normalize: true })).tolist();
console.log(cos_sim(a, b));
