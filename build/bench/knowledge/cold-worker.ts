// A Worker that opens a pack in R2 anew for each query, and answers with what that cost.
import type { ReadFile } from '../../../edge/core/host.ts';
import { BUCKET_BINDING, type Bucket, readObject } from '../../../edge/worker/bucket.ts';
import { coldCost } from './cold-cost.ts';

export default {
  async fetch(request: Request, env: Record<string, Bucket>): Promise<Response> {
    const { folder, texts } = await request.json();
    const read: ReadFile = (path, range) => readObject(env[BUCKET_BINDING], path, range);
    return Response.json(await coldCost(read, folder, texts));
  },
};
