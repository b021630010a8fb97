// The entry of wrangler.multi.toml.
import { familyOf } from '../core/models/families.ts';
import { modelEntrypoint, NO_HTTP } from './model-worker.ts';

export const MultiEntrypoint = modelEntrypoint({ familyOf });

export default NO_HTTP;
