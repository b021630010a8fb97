// One run, from intake to publish.
import { rm } from 'node:fs/promises';
import { type Pointer, readPointer, readRelease } from '../../edge/origin/releases.ts';
import type { Profile } from '../../training/recipes/recipe.ts';
import type { Config } from './config.ts';
import { rehearseUploads, undoRollout } from './edge.ts';
import { evaluate } from './evaluate.ts';
import { exportRelease } from './export.ts';
import { type Check, oversizedAsset, runGate } from './gate.ts';
import { buildPack } from './knowledge.ts';
import { type Plan, planRelease } from './plan.ts';
import { publish } from './publish.ts';
import { type Report, type Reporter, startReport } from './report.ts';
import { openStages, STAGES, type StageName, type Stages, workFolder } from './stages.ts';
import { openRelease, type Release } from './store.ts';
import { type Retrained, train } from './train.ts';
import { assetsOf, workerSettings } from './uploads.ts';
import { smokeTest } from './workers.ts';

export interface RunOptions {
  profile: Profile;
  dryRun: boolean;
  /** Forgets all earlier work. */
  fresh: boolean;
}

export type Ending = Pick<Report, 'outcome' | 'summary'>;

interface Run extends RunOptions {
  config: Config;
  stages: Stages;
  reporter: Reporter;
}

async function openLive(releases: string, { release }: Pointer): Promise<Release> {
  return openRelease(releases, release).catch((cause) => {
    throw new Error(`The live release cannot be compared with. ${cause.message} --rollback leaves it.`, { cause });
  });
}

/** Ends a run early, and says of each stage from `first` on that it is skipped. */
async function skipFrom({ stages }: Run, first: StageName, reason: string, ending: Ending): Promise<Ending> {
  for (const stage of STAGES.slice(STAGES.indexOf(first))) await stages.note(stage, 'skipped', reason);
  return ending;
}

function nothingNew(run: Run, first: StageName, { release }: Pointer, same: string): Promise<Ending> {
  const why = same === release ? '' : ` These inputs made ${same}, which was rolled back.`;
  const summary = `Nothing new, so nothing is published. Release ${release} stays live.${why}`;
  return skipFrom(run, first, 'its inputs are unchanged', { outcome: 'nothing new', summary });
}

/** The live release or a withdrawn one, if it was made from these inputs. */
async function madeFrom(
  releases: string,
  { release, withdrawn }: Pointer,
  inputs: string,
): Promise<string | undefined> {
  for (const id of [release, ...withdrawn]) {
    if ((await readRelease(releases, id).catch(() => undefined))?.inputs === inputs) return id;
  }
  return undefined;
}

async function makeCandidate({ config, stages }: Run, plan: Plan): Promise<Release> {
  const pack = await buildPack(stages, plan.pack);
  const models: Retrained[] = [...plan.kept];
  for (const training of plan.training) models.push(await train(stages, training, plan.setting, pack));
  if (plan.training.length === 0)
    await stages.note('train', 'skipped', 'nothing to learn from, so the models are carried');
  return exportRelease(stages, config, { subject: 'the candidate', inputs: plan.inputs, pack, models });
}

async function judge(run: Run, { intakes }: Plan, candidate: Release, live: Release): Promise<Check[]> {
  const { config, profile, stages, reporter } = run;
  const evaluation = await evaluate(stages, candidate, live, { config, profile, intakes });
  for (const { id, comparison } of evaluation.models) {
    const sets = comparison?.leftOut.join(', ');
    if (sets) console.error(`${id} is not compared on sets that KNOWING_DATA lacks: ${sets}.`);
  }
  const assets = assetsOf(candidate);
  const { result: checks } = await stages.run({
    stage: 'gate',
    subject: candidate.id,
    inputs: [evaluation, assets, config.gate, config.models, config.edge !== undefined],
    make: async () => runGate(evaluation, assets, config),
  });
  await reporter.update({ evaluation, checks });
  return checks.filter(({ passed }) => !passed);
}

async function smoke({ config, stages }: Run, candidate: Release): Promise<void> {
  // The gate has refused such a release for the edge. Origins alone may serve one.
  const fitsEdge = !oversizedAsset(assetsOf(candidate));
  await stages.run({
    stage: 'smoke',
    subject: `${candidate.id} in workerd${fitsEdge ? ", and wrangler's dry run" : ''}`,
    inputs: [candidate.id, workerSettings(), config.edge !== undefined],
    async make() {
      await smokeTest(candidate.folder, config.edge !== undefined).catch((cause) => {
        throw new Error(`The candidate failed its smoke test: ${cause.message}`, { cause });
      });
      if (fitsEdge) await rehearseUploads(config.releases, candidate);
    },
  });
}

async function ship(run: Run, plan: Plan, candidate: Release, live: Release): Promise<Ending> {
  const { config, stages, dryRun } = run;
  const failed = await judge(run, plan, candidate, live);
  if (failed.length > 0) {
    const reasons = failed.map(({ criterion, subject, detail }) => `\n- ${criterion}, ${subject}: ${detail}`).join('');
    const summary = `Refused: the candidate ${candidate.id} did not pass the gate, and nothing is published.${reasons}`;
    return skipFrom(run, 'smoke', 'the candidate was refused', { outcome: 'refused', summary });
  }
  await smoke(run, candidate);
  if (dryRun) {
    const summary = `Dry run: the candidate ${candidate.id} passed, and nothing is published.`;
    return skipFrom(run, 'publish', 'this is a dry run', { outcome: 'passed', summary });
  }
  console.error(`Starting publish: ${candidate.id}`);
  await publish(config, candidate, live);
  await stages.note('publish', 'done', `${candidate.id}, for ${config.edge ? 'the edge and origins' : 'origins'}`);
  return { outcome: 'published', summary: `Published release ${candidate.id}.` };
}

async function runStages(run: Run): Promise<Ending> {
  const { config, profile, dryRun, fresh, stages, reporter } = run;
  const { releases } = config;
  const pointer = await readPointer(releases);
  const halfway = !dryRun && (await undoRollout(releases, pointer?.release));
  if (halfway) console.error(`The roll-out of ${halfway.release} did not end, so the edge is back where it was.`);
  if (fresh) await rm(workFolder(releases), { recursive: true, force: true });

  const published = pointer && (await openLive(releases, pointer));
  const plan = await planRelease(stages, config, profile, published);
  const data = Object.fromEntries([...plan.intakes].map(([id, { data }]) => [id, data]));
  await reporter.update({ live: published?.id, data });
  if (published) await reporter.addCards(published);
  const same = pointer && !fresh && (await madeFrom(releases, pointer, plan.inputs));
  if (same) return nothingNew(run, 'index', pointer, same);

  const candidate = await makeCandidate(run, plan);
  await reporter.update({ candidate: candidate.id });
  await reporter.addCards(candidate);
  if (pointer && [pointer.release, ...pointer.withdrawn].includes(candidate.id)) {
    return nothingNew(run, 'evaluate', pointer, candidate.id);
  }
  // Until something is published, what is live is the artifacts folder.
  const baseline = { subject: 'the artifacts as they are, to compare with', inputs: plan.baseInputs, models: [] };
  const live =
    published ?? (plan.inputs === plan.baseInputs ? candidate : await exportRelease(stages, config, baseline));
  await reporter.update({ live: live.id });
  const ending = await ship(run, plan, candidate, live);
  if (!dryRun) await stages.tidy();
  return ending;
}

/** Prints a line for each stage, and leaves a report however it ends. The caller holds the lock. */
export async function runRelease(config: Config, options: RunOptions): Promise<Ending & { report: string }> {
  const reporter = await startReport(config.releases, { profile: options.profile, dryRun: options.dryRun });
  const stages = openStages(config.releases, (entry) => {
    const { stage, status, detail, seconds } = entry;
    console.log(`${stage.padEnd(9)}${status.padEnd(8)}${detail}${seconds ? ` (${seconds} s)` : ''}`);
    return reporter.addStage(entry);
  });
  const ending = await runStages({ ...options, config, stages, reporter }).catch(
    (error): Ending => ({ outcome: 'failed', summary: error.message }),
  );
  await reporter.update(ending);
  return { ...ending, report: reporter.folder };
}
