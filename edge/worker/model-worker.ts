// A Worker that holds a model for the public one. It answers a service binding, and nothing over HTTP.
import { WorkerEntrypoint } from 'cloudflare:workers';
import { type ModelName, readModelManifest } from '../core/artifacts/model.ts';
import { KnowingError } from '../core/errors.ts';
import type { Host } from '../core/host.ts';
import { createModelContext } from '../core/models/context.ts';
import type { familyOf } from '../core/models/families.ts';
import type { Model } from '../core/models/family.ts';
import type { OpenVerifier } from '../core/models/knowing/verifier.ts';
import { createOnce } from '../core/once.ts';
import { createWork } from '../core/work.ts';
import { keepInIsolate } from './host.ts';
import { type Calls, LINK_FORMAT, outcomeOf } from './link-calls.ts';
import { asFormat1 } from './link-v1.ts';

/** Each Worker imports what it needs of these, so that the others' bundles do without. */
interface Parts extends Pick<Partial<Host>, 'open' | 'segmenter'> {
  /** Without it, a Worker holds only verifiers. */
  familyOf?: typeof familyOf;
}

interface Models {
  openModel(name: ModelName): Promise<Model>;
  openVerifier: OpenVerifier;
}

function createModels(host: Host, familyOf: Parts['familyOf']): Models {
  const context = createModelContext(host);
  const once = createOnce();
  const openModel = ({ id, version }: ModelName): Promise<Model> =>
    once(`${id} ${version}`, async () => {
      if (!familyOf) throw new KnowingError('artifact_unavailable', `${id} is asked of the verifier's Worker.`);
      const manifest = await readModelManifest(host.read, id);
      if (manifest.version === version) return familyOf(manifest).open(manifest, context);
      const cause = `Version ${version} of ${id} is asked for, and the artifacts hold ${manifest.version}`;
      throw new KnowingError('artifact_unavailable', `${cause}. Deploy every Worker with the same artifacts.`);
    });
  return { openModel, openVerifier: context.openVerifier };
}

/** The class to export under the name that the binding gives. */
export function modelEntrypoint({ familyOf, ...own }: Parts): typeof WorkerEntrypoint {
  const resident = keepInIsolate((host) => createModels(host, familyOf), own);

  function callsOf(name: ModelName): Calls {
    const work = createWork({});
    return {
      format: LINK_FORMAT,
      count: (texts) => outcomeOf(resident(async (models) => (await models.openModel(name)).count(texts, work))),
      start: (options) => outcomeOf(resident(async (models) => (await models.openModel(name)).start(options, work))),
      startVerifier: () =>
        outcomeOf(
          resident(async (models) => {
            const verifier = await models.openVerifier(name);
            return { judge: (pairs) => verifier.judge(pairs, work) };
          }),
        ),
    };
  }

  return class extends WorkerEntrypoint {
    async open(name: ModelName, format = 1): Promise<object> {
      return format < LINK_FORMAT ? asFormat1(callsOf, name) : callsOf(name);
    }
  };
}

export const NO_HTTP = { fetch: (): Response => new Response(null, { status: 404 }) };
