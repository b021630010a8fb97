// Each run's report: reports/TIME/report.json, the same for a person in report.md, and the models' cards.
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../edge/node/outputs.ts';
import { markdownTable } from '../../training/evaluate/figures.ts';
import type { Profile } from '../../training/recipes/recipe.ts';
import { dataTable, listVersions, softwareVersions } from './card.ts';
import type { Evaluation, ModelFigures } from './evaluate.ts';
import { replaceJson } from './files.ts';
import type { Check } from './gate.ts';
import type { DataRecord } from './intake.ts';
import type { StageEntry } from './stages.ts';
import type { Release } from './store.ts';

const REPORT_FORMAT = 1;

export interface Report {
  format: number;
  started: string;
  profile: Profile;
  dryRun: boolean;
  /** `unfinished` is what a killed run leaves, and `passed` is a dry run that would have published. */
  outcome: 'unfinished' | 'published' | 'passed' | 'nothing new' | 'refused' | 'failed';
  summary: string;
  live?: string;
  candidate?: string;
  versions: Record<string, string>;
  /** What was taken in, by model. */
  data: Record<string, DataRecord[]>;
  stages: StageEntry[];
  checks: Check[];
  evaluation?: Evaluation;
}

export interface Reporter {
  folder: string;
  /** Writes the report at once, so that a run which is killed leaves one too. */
  update(change: Partial<Report>): Promise<void>;
  addStage(entry: StageEntry): Promise<void>;
  addCards(release: Release): Promise<void>;
}

const section = (title: string, body: string): string => `## ${title}\n\n${body}`;

function modelSection({ id, version, comparison }: ModelFigures): string {
  if (!comparison) return section(id, `Version ${version.candidate} is carried, and scores as it did.`);
  const columns = ['accuracy', 'precision', 'recall', 'auc'];
  const rows = comparison.results.map(({ name, live, candidate, p, sha256 }) => {
    const cell = (key: string): string => [live, candidate].map((side) => side?.[key]?.toFixed(3) ?? '–').join(' → ');
    return [name, candidate.pairs, ...columns.map(cell), p ?? '–', sha256.slice(0, 12)];
  });
  const parts = [
    `Each cell goes from the live version (${version.live ?? 'none'}) to the candidate's (${version.candidate}).`,
    markdownTable(['pairs of', 'count', ...columns, "McNemar's p", 'SHA-256'], rows),
    ...(comparison.leftOut.length > 0 ? [`Not in KNOWING_DATA, and left out: ${comparison.leftOut.join(', ')}.`] : []),
  ];
  return section(id, parts.join('\n\n'));
}

function asMarkdown(report: Report): string {
  const { started, profile, dryRun, outcome, summary, versions, data, stages, checks, evaluation } = report;
  const stageRows = stages.map(({ stage, status, seconds, detail }) => [stage, status, seconds ?? '', detail]);
  const checkRows = checks.map((one) => [one.passed ? 'passed' : 'REFUSED', one.criterion, one.subject, one.detail]);
  const takenIn = Object.entries(data).filter(([, records]) => records.length > 0);
  const parts = [
    `# Release run: ${outcome}`,
    summary,
    `${dryRun ? 'A dry run' : 'A run'} of the \`${profile}\` profile, begun at ${started}, with ${listVersions(versions)}.`,
    section('Stages', markdownTable(['stage', 'status', 'seconds', 'what'], stageRows)),
    ...takenIn.map(([id, records]) => section(`Pairs for ${id}`, dataTable(records))),
    ...(checks.length > 0 ? [section('Gate', markdownTable(['result', 'criterion', 'of', 'figures'], checkRows))] : []),
    ...(evaluation?.models.map(modelSection) ?? []),
  ];
  return `${parts.join('\n\n')}\n`;
}

export async function startReport(releases: string, run: Pick<Report, 'profile' | 'dryRun'>): Promise<Reporter> {
  const started = new Date().toISOString();
  const folder = join(releases, 'reports', started.replaceAll(':', '-'));
  const report: Report = {
    format: REPORT_FORMAT,
    started,
    ...run,
    outcome: 'unfinished',
    summary: 'The run has not ended, or was killed. The next one resumes it.',
    versions: softwareVersions(),
    data: {},
    stages: [],
    checks: [],
  };
  async function update(change: Partial<Report>): Promise<void> {
    await replaceJson(join(folder, 'report.json'), Object.assign(report, change));
    await replaceFile(join(folder, 'report.md'), asMarkdown(report));
  }
  await mkdir(folder, { recursive: true });
  await update({});
  return {
    folder,
    update,
    addStage: (entry) => update({ stages: [...report.stages, entry] }),
    async addCards(release) {
      for (const name of Object.keys(release.files)) {
        const [, id] = name.match(/^models\/([^/]+)\/README\.md$/) ?? [];
        if (id) await replaceFile(join(folder, `card-${id}.md`), await readFile(join(release.folder, name)));
      }
    },
  };
}
