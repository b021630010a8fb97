// The routes that read and write the database. Unlike a check, they fail when it does.
import { accepts } from 'hono/accepts';
import { identify, requireAdmin, spend } from '../access/callers.ts';
import type { ApiContext, Settings } from '../deployment.ts';
import { busy } from '../jobs/dispatch.ts';
import { Problem } from '../problem.ts';
import { describeDatabaseFailure, type Records } from '../records/database.ts';
import { recordLabel } from '../records/verdicts.ts';
import { feedbackRequest } from '../requests.ts';
import { parseBody, readBody } from '../routes/body.ts';
import type { Experiment } from './declaration.ts';
import { missingModel } from './enrolment.ts';
import { PAGE_POLICY, reportPage, signInPage } from './page.ts';
import { type ExperimentReport, reportOf } from './report.ts';
import { tally } from './tallies.ts';

const NO_DATABASE = {
  edge: 'This deployment has no database, so it keeps no feedback and no experiments. Its owner can bind one as DB.',
  origin: 'An origin keeps no feedback and no experiments. Send this, and the checks that it concerns, to the Worker.',
};

async function withRecords<T>(c: ApiContext, { records }: Settings, use: (records: Records) => Promise<T>): Promise<T> {
  if (!records) throw new Problem('no_database', NO_DATABASE[c.env.place]);
  try {
    return await use(records);
  } catch (error) {
    c.var.notes.error = describeDatabaseFailure(error);
    throw new Problem('database_unavailable', "The database failed. Try again; the owner's log has the cause.");
  }
}

export async function takeFeedback(c: ApiContext): Promise<Response> {
  const settings = c.env.settings();
  const caller = await identify(c, settings.access);
  await spend(settings.access, caller.key ? 'keyed' : 'anonymous', caller);
  const lease = c.env.bodies.lease();
  const body = await readBody(c.req.raw, lease, () => busy(c.env.place)).finally(lease.release);
  const { id, label } = parseBody(body, feedbackRequest);
  if (await withRecords(c, settings, (records) => recordLabel(records, caller, id, Number(label)))) {
    return c.body(null, 204);
  }
  throw new Problem(
    'unknown_answer',
    `id is not that of a verdict given to this ${caller.key ? 'key' : 'address without a key'}, or it has expired. ` +
      'Send the id of a check, or of one result of a batch, as the caller who got it.',
  );
}

function experimentOf(c: ApiContext, { experiments, records }: Settings): Experiment {
  const declared = experiments?.declared ?? [];
  const experiment = declared.find(({ name }) => name === c.req.param('name'));
  if (experiment) return experiment;
  if (!records) throw new Problem('no_database', NO_DATABASE[c.env.place]);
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

export async function showExperiment(c: ApiContext): Promise<Response> {
  const settings = c.env.settings();
  const isPage = wantsPage(c);
  const headers = { 'Cache-Control': 'no-store', Vary: 'Accept' };
  // A browser cannot be told to send a key with an address, so it gets a form that asks for one.
  if (isPage && c.req.header('Authorization') === undefined) {
    const nonce = crypto.randomUUID();
    const policy = `${PAGE_POLICY}; script-src 'nonce-${nonce}'; connect-src 'self'`;
    const challenge = { 'WWW-Authenticate': 'Bearer', 'Content-Security-Policy': policy };
    return c.html(signInPage(nonce), 401, { ...headers, ...challenge });
  }
  await requireAdmin(c, settings.access);
  const experiment = experimentOf(c, settings);
  const tallies = await withRecords(c, settings, (records) => tally(records, experiment));
  const report = reportOf(experiment, await stateOf(c, settings, experiment), tallies);
  if (!isPage) return c.json(report, 200, headers);
  return c.html(reportPage(report), 200, { ...headers, 'Content-Security-Policy': PAGE_POLICY });
}
