// An owner's machine in small: a tiny model with a tiny verifier, and a made-up Cloudflare account.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../../build/release/config.ts';
import { exportRelease } from '../../../build/release/export.ts';
import { openStages } from '../../../build/release/stages.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import { termsOf } from '../../../training/data/sets.ts';
import { draftModel } from '../../../training/export/draft.ts';
import { listModel, writeModel } from '../../../training/export/folder.ts';
import { initialHead } from '../../../training/models/knowing.ts';
import { loadPretrained } from '../../../training/models/pretrained.ts';
import { writeCheckpoint, writeWorld } from '../../training/tiny-world.ts';

/**
 * Writes `KNOWING_DATA` and an artifacts folder. Untrained, the model scores by cosine, which tells the made-up pairs
 * apart. `variant(bias)` gives a folder that holds another version of it.
 */
export async function writeOwner(folder) {
  const { data, artifacts, verifier } = await writeWorld(folder);
  const pretrained = await loadPretrained(await writeCheckpoint(join(folder, 'checkpoint'), 'bert'));
  const config = { backbone: pretrained.config, encoder: 'aligned', mixing: 'gate', outlines: 5, dimensions: 4 };
  const weights = new Map([...pretrained.weights, ...initialHead(config, seededRandom(1))]);
  const terms = { commercial: false, data: [termsOf('parade')] };

  async function variant(bias, out = join(folder, `variant-${bias}`)) {
    const { manifest, files } = draftModel(
      { config, weights, tokenizerFile: pretrained.tokenizer, stages: [] },
      { id: 'knowing-bert', backbone: 'tiny', pack: 'wikipedia', verifier, terms },
      {
        unverified: { slope: 1, bias },
        verifyFrom: -100,
        verified: { unlike: 1 / 3, alike: 1 / 3, same: 0, bias },
      },
    );
    await writeModel(out, manifest, files, '# knowing-bert');
    await listModel(out, manifest.id);
    return out;
  }
  await variant(0, artifacts);

  /** A candidate whose model is `variant(bias)`, as if it had been trained. */
  async function candidate(settings, bias) {
    const provenance = { key: `${bias}`, profile: 'smoke', isTuned: true, start: 'a test', data: [], versions: {} };
    const models = [{ id: 'knowing-bert', folder: await variant(bias), provenance }];
    const stages = openStages(settings.releases, async () => {});
    return exportRelease(stages, settings, { subject: 'a candidate', inputs: `${bias}`, models });
  }
  return { data, artifacts, candidate };
}

export function writeSettings(folder, name, settings) {
  const file = join(folder, `${name}.json`);
  writeFileSync(file, JSON.stringify({ format: 1, artifacts: 'artifacts', releases: name, ...settings }));
  return file;
}

export const settingsOf = (folder, name, settings) => readConfig(writeSettings(folder, name, settings));

export const asCsv = (pairs) =>
  ['text_a,text_b,label', ...pairs.map(({ text_a, text_b, label }) => `${text_a},${text_b},${label}`)].join('\n');

export function fakeAccount(file) {
  const entries = () =>
    (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []).map((line) => JSON.parse(line));
  let seen = 0;
  return {
    env: { KNOWING_WRANGLER: join(import.meta.dirname, 'fake-wrangler.mjs'), FAKE_ACCOUNT: file },
    entries,
    /** The commands since the last call, less the database's. */
    newCommands() {
      const commands = entries()
        .slice(seen)
        .map(({ command }) => command);
      seen += commands.length;
      return commands.filter((command) => !command.startsWith('d1 '));
    },
  };
}
