// The entry of wrangler.multi.toml.
import { modelEntrypoint, NO_HTTP } from './model-worker.ts';

export const MultiEntrypoint = modelEntrypoint();

export default NO_HTTP;
