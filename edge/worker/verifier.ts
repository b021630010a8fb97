// The entry of wrangler.verifier.toml.
import { modelEntrypoint, NO_HTTP } from './model-worker.ts';

export const VerifierEntrypoint = modelEntrypoint({});

export default NO_HTTP;
