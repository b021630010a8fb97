import { accepts } from 'hono/accepts';
import { requireAdmin } from '../access/callers.ts';
import type { ApiContext, Settings } from '../deployment.ts';
import type { Experiment } from '../experiments/declaration.ts';
import { missingModel } from '../experiments/enrolment.ts';
import { type ExperimentReport, reportOf, reportSchema } from '../experiments/report.ts';
import { tally } from '../experiments/tallies.ts';
import { Problem } from '../problem.ts';
import { databaseFailed, requireRecords } from '../records/required.ts';
import type { Route } from './route.ts';

function experimentOf(c: ApiContext, { experiments }: Settings): Experiment {
  const declared = experiments?.declared ?? [];
  const experiment = declared.find(({ name }) => name === c.req.param('name'));
  if (experiment) return experiment;
  const names = declared.map(({ name }) => name).join(', ');
  const cure = names === '' ? 'Declare one in the setting EXPERIMENTS' : `Use one of: ${names}`;
  throw new Problem('unknown_experiment', `This deployment has no experiment of that name. ${cure}.`);
}

async function stateOf(c: ApiContext, settings: Settings, experiment: Experiment): Promise<ExperimentReport['state']> {
  if (settings.experiments?.running !== experiment) return 'off';
  return (await missingModel(c.env, settings.routing, experiment)) === undefined ? 'running' : 'suspended';
}

function wantsPage(c: ApiContext): boolean {
  const format = c.req.query('format');
  if (format === 'html' || format === 'json') return format === 'html';
  if (format !== undefined) throw new Problem('invalid_field', 'format must be json or html.');
  const supports = ['application/json', 'text/html'];
  return accepts(c, { header: 'Accept', supports, default: supports[0] }) === 'text/html';
}

async function showExperiment(c: ApiContext): Promise<Response> {
  const settings = c.env.settings();
  // Loaded on demand, so that an isolate which only scores pays nothing for the library that draws plots.
  const pages = wantsPage(c) ? await import('../experiments/page.ts') : undefined;
  const headers = { 'Cache-Control': 'no-store', Vary: 'Accept' };
  // A browser cannot be told to send a key with an address, so it gets a form that asks for one.
  if (pages && c.req.header('Authorization') === undefined) {
    const nonce = crypto.randomUUID();
    const policy = `${pages.PAGE_POLICY}; script-src 'nonce-${nonce}'; connect-src 'self'`;
    const challenge = { 'WWW-Authenticate': 'Bearer', 'Content-Security-Policy': policy };
    return c.html(pages.signInPage(nonce), 401, { ...headers, ...challenge });
  }
  await requireAdmin(c, settings.access);
  const records = requireRecords(c, settings);
  const experiment = experimentOf(c, settings);
  const tallies = await tally(records, experiment).catch((error) => databaseFailed(c, error));
  const report = reportOf(experiment, await stateOf(c, settings, experiment), tallies);
  if (!pages) return c.json(report, 200, headers);
  return c.html(pages.reportPage(report), 200, { ...headers, 'Content-Security-Policy': pages.PAGE_POLICY });
}

export const experimentRoute: Route = {
  method: 'get',
  path: '/v1/experiments/{name}',
  parameter: { noun: 'experiment', example: 'bert-vs-albert' },
  operationId: 'experiment',
  summary: "Show the owner an experiment's report: as JSON, or to a browser as a page with plots",
  access: 'admin',
  answer: reportSchema,
  hasPage: true,
  handle: showExperiment,
};
