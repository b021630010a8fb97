// A folder's English models have one verifier, since its Worker has room for one. When that changes, they follow it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  MODEL_FORMAT,
  type ModelManifest,
  readCatalogue,
  readModelJson,
  readModelManifest,
  readVerifierManifest,
} from '../../edge/core/artifacts/model.ts';
import type { Calibration } from '../../edge/core/models/knowing/decide.ts';
import { folderReader } from '../../edge/node/host.ts';
import { isPresent, type SetName } from '../data/sets.ts';
import { modelCard } from '../export/card.ts';
import { calibrated } from '../export/draft.ts';
import { filesOf } from '../export/reexport.ts';
import { fitVerified, UNCALIBRATED } from '../fit/calibrate.ts';
import { loadMix, termsOfMixes, withTerms } from '../recipes/mix.ts';
import type { Mix } from '../recipes/recipe.ts';
import { refitMixes } from '../recipes/recipes.ts';
import { type Place, runSteps } from './run.ts';

const present = (mix: Mix): Mix =>
  Object.fromEntries(Object.entries(mix).filter(([name]) => isPresent(name as SetName)));

/** Its first stage and its threshold stay. Only the weights that join the two stages are fitted again. */
async function refit(
  old: ModelManifest,
  verifier: ModelManifest['verifier'],
  place: Omit<Place, 'artifacts'>,
): Promise<void> {
  const read = folderReader(place.out);
  const { unverified, verifyFrom } = await readModelJson<Calibration>(read, old, 'calibration.json');
  const mixes = refitMixes(old.id, place.profile);
  const [calibrate, test] = [present(mixes.calibrate), present(mixes.test)];
  const terms = withTerms(old.terms, termsOfMixes([calibrate]).data);
  const manifest = { ...old, format: MODEL_FORMAT, verifier, terms, metrics: { int8: old.metrics.int8 } };
  await runSteps(
    {
      load: async () => ({
        validation: [...(await loadMix(calibrate, 'validation')).values()].flat(),
        test: await loadMix(test, 'test'),
      }),
      fit: () => filesOf(read, old),
      export: (files) => calibrated({ manifest, files }, UNCALIBRATED, old.threshold),
      calibrate: async (_, served) => ({
        calibration: { unverified, verifyFrom, verified: fitVerified(await served()) },
        threshold: old.threshold,
      }),
      card: modelCard,
    },
    place,
  );
}

/** Calibrates again each model of `out` that was calibrated with another version of its verifier. */
export async function refitToVerifier(place: Omit<Place, 'artifacts'>): Promise<void> {
  if (!existsSync(join(place.out, 'manifest.json'))) return;
  const read = folderReader(place.out);
  for (const id of (await readCatalogue(read)).models) {
    const manifest = await readModelManifest(read, id);
    if (manifest.kind !== 'knowing') continue;
    const { version } = await readVerifierManifest(read, manifest.verifier.id);
    if (version === manifest.verifier.version) continue;
    console.error(`The verifier has changed, so ${id} is calibrated again.`);
    await refit(manifest, { ...manifest.verifier, version }, place);
  }
}
