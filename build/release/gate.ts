// The gate: from figures and limits to a list of checks. It measures nothing itself.
import { mean } from 'es-toolkit/math';
import type { FileList } from '../../edge/core/artifacts/files.ts';
import type { DataTerms } from '../../edge/core/types.ts';
import { rounded } from '../../training/evaluate/figures.ts';
import { OWN_DATA } from '../../training/recipes/recipe.ts';
import type { Config, Limits } from './config.ts';
import type { Comparison, Evaluation, ModelFigures } from './evaluate.ts';
import type { Result, Sides } from './quality.ts';

const MIB = 2 ** 20;
/** Cloudflare's limits: 128 MB an isolate, and 25 MiB an asset. */
const ISOLATE_MIB = 128e6 / MIB;
const ASSET_BYTES = 25 * MIB;
/** There are many sets and each is small, so one alone refuses only when chance would rarely explain it. */
const CHANCE = 0.01;

export interface Check {
  criterion: 'validation' | 'suite' | 'frozen' | 'terms' | 'int8' | 'size' | 'memory' | 'speed';
  /** A model, a Worker or the release. */
  subject: string;
  passed: boolean;
  /** The figures, with the limit and the name of its setting. */
  detail: string;
}

type Finding = Omit<Check, 'subject'>;
type Outcome = Pick<Check, 'passed' | 'detail'>;
type Figures = Required<Sides<number>>;

function drop(
  what: string,
  { live, candidate }: Figures,
  limits: Limits,
  setting: keyof Limits & `${string}Drop`,
): Outcome {
  const change = `${what} went from ${live.toFixed(3)} to ${candidate.toFixed(3)}`;
  return {
    passed: rounded(live - candidate) <= limits[setting],
    detail: `${change}; gate.${setting} allows a fall of ${limits[setting]}`,
  };
}

function growth(
  unit: string,
  { live, candidate }: Figures,
  limits: Limits,
  setting: keyof Limits & `${string}Ratio`,
): Outcome {
  const ratio = candidate / live;
  const change = `${candidate.toFixed(1)} ${unit} is ${ratio.toFixed(2)} times the live ${live.toFixed(1)}`;
  return { passed: ratio <= limits[setting], detail: `${change}; gate.${setting} allows ${limits[setting]}` };
}

/** A figure that the candidate leaves undefined, as precision is when nothing matches, counts as 0. */
const figure = ({ live, candidate }: Result, metric: string): Figures => ({
  live: live?.[metric] ?? 0,
  candidate: candidate[metric] ?? 0,
});

function validationFindings(sets: Result[], limits: Limits): Finding[] {
  const criterion = 'validation';
  const overall = Object.entries({ accuracy: 'accuracy', auc: 'AUC' }).flatMap(([metric, name]): Finding[] => {
    // A set of one class has no AUC.
    const figures = sets.filter(({ live }) => live?.[metric] !== undefined).map((set) => figure(set, metric));
    if (figures.length === 0) return [];
    const means = { live: mean(figures.map(({ live }) => live)), candidate: mean(figures.map((one) => one.candidate)) };
    const what = `mean ${name} of ${figures.length} ${figures.length === 1 ? 'set' : 'sets'}`;
    return [{ criterion, ...drop(what, means, limits, 'validationDrop') }];
  });
  const fallen = sets
    .filter(({ p = 1 }) => p < CHANCE)
    .map(
      (set): Finding => ({ criterion, ...drop(`accuracy on ${set.name}`, figure(set, 'accuracy'), limits, 'setDrop') }),
    )
    .filter(({ passed }) => !passed);
  return [...overall, ...fallen];
}

function comparisonFindings({ results, int8, cpuMs }: Comparison, frozenMetrics: string[], limits: Limits): Finding[] {
  const compared = (kind: Result['kind']): Result[] => results.filter((result) => result.kind === kind && result.live);
  const suite = compared('suite').map((result): Finding => {
    const what = 'accuracy on the behavioural suite';
    return { criterion: 'suite', ...drop(what, figure(result, 'accuracy'), limits, 'suiteDrop') };
  });
  const frozen = compared('frozen').flatMap((result) =>
    frozenMetrics.map((metric): Finding => {
      const at = result.threshold === undefined ? "each model's own threshold" : `the threshold ${result.threshold}`;
      const what = `${metric} on ${result.candidate.pairs} frozen pairs at ${at}`;
      return { criterion: 'frozen', ...drop(what, figure(result, metric), limits, 'frozenDrop') };
    }),
  );
  const same = `the int8 and float graphs agree on a share of ${int8.agreement.toFixed(3)} of ${int8.pairs} pairs`;
  const agreement: Finding = {
    criterion: 'int8',
    passed: int8.agreement >= limits.int8Agreement,
    detail: `${same}; gate.int8Agreement asks for ${limits.int8Agreement}`,
  };
  const { live, candidate } = cpuMs;
  const speed: Finding[] = live
    ? [{ criterion: 'speed', ...growth('CPU ms a check', { live, candidate }, limits, 'timeRatio') }]
    : [];
  return [...validationFindings(compared('validation'), limits), ...suite, ...frozen, agreement, ...speed];
}

const classOf = ({ commercial }: DataTerms): string =>
  commercial === null ? 'unstated' : commercial ? 'commercial' : 'non-commercial';

/** `accepted` holds classes of terms and names of sets. The owner's own pairs need no acceptance. */
function termsFinding(terms: DataTerms[], accepted: string[]): Finding {
  const refused = terms.filter((set) => ![set.name, classOf(set)].some((word) => accepted.includes(word)));
  const named = refused.filter(({ name }) => name !== OWN_DATA).map((set) => `${set.name} (${classOf(set)})`);
  const detail = `the terms of ${named.join(', ')} are not among gate.acceptedTerms`;
  const passed = named.length === 0;
  return { criterion: 'terms', passed, detail: passed ? 'the terms of all its data are accepted' : detail };
}

function modelChecks({ id, terms, bytes, comparison }: ModelFigures, config: Config, served: string[]): Check[] {
  const limits = config.gate;
  const findings = comparison ? comparisonFindings(comparison, config.models[id]?.frozen?.metrics ?? [], limits) : [];
  findings.push(termsFinding(terms.candidate, limits.acceptedTerms ?? ['commercial', ...served]));
  if (bytes.live !== undefined) {
    const megabytes = { live: bytes.live / 1e6, candidate: bytes.candidate / 1e6 };
    findings.push({ criterion: 'size', ...growth('MB', megabytes, limits, 'sizeRatio') });
  }
  return findings.map((finding) => ({ subject: id, ...finding }));
}

function memoryChecks({ live, candidate }: Evaluation['memoryMiB'], { gate, edge }: Config): Check[] {
  return Object.entries(candidate).map(([name, used]) => {
    const check = { criterion: 'memory', subject: `the Worker ${name}` } as const;
    if (edge && used > ISOLATE_MIB) {
      return { ...check, passed: false, detail: `${used} MiB is more than an isolate's 128 MB` };
    }
    return { ...check, ...growth('MiB', { live: live?.[name] ?? used, candidate: used }, gate, 'memoryRatio') };
  });
}

/** The first of these files that Cloudflare would not take as an asset. */
export const oversizedAsset = (assets: FileList): string | undefined =>
  Object.keys(assets).find((name) => assets[name].bytes > ASSET_BYTES);

/** `assets` are the files that the edge would be given. */
export function runGate({ models, memoryMiB }: Evaluation, assets: FileList, config: Config): Check[] {
  const served = models.flatMap(({ terms }) => terms.live ?? []).map(({ name }) => name);
  const checks = [...models.flatMap((model) => modelChecks(model, config, served)), ...memoryChecks(memoryMiB, config)];
  const large = config.edge && oversizedAsset(assets);
  if (!large) return checks;
  const detail = `${large} is over the 25 MiB of an asset; a large pack needs the Worker's R2 bucket`;
  return [...checks, { criterion: 'size', subject: 'the release', passed: false, detail }];
}
