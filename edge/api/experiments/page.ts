import { html, raw } from 'hono/html';
import { barChart, type Html, lineChart } from './plots.ts';
import type { ExperimentReport } from './report.ts';
import { MIN_UNITS } from './sequential.ts';

type ArmReport = ExperimentReport['arms'][number];

export const PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; frame-ancestors 'none'";

/** Okabe and Ito's, which stay apart for colour-blind readers. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0; overflow-wrap: anywhere } h2 { margin: 1.75rem 0 .25rem; font-size: 1.1rem }
.note { margin: .25rem 0 .5rem; opacity: .75 }
.conclusion { padding: .75rem 1rem; border-left: 4px solid #888; background: #8882 }
.won { border-color: #009e73 } .void { border-color: #d55e00 }
.halves { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 0 2.5rem }
.wide { overflow-x: auto } figure { margin: 0 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .75rem .3rem 0; border-bottom: 1px solid #8884; text-align: left }
tbody th { font-weight: normal }
svg text { font-size: 12px }
input, button { padding: .3rem .6rem; font: inherit }`;

const SIGN_IN = `
const form = document.querySelector('form');
form.addEventListener('submit', async (event) => {
  event.preventDefault();
  try {
    const headers = { Accept: 'text/html', Authorization: 'Bearer ' + form.querySelector('input').value.trim() };
    const response = await fetch(location.href, { headers });
    if (!response.ok) throw new Error((await response.json()).detail);
    const report = new DOMParser().parseFromString(await response.text(), 'text/html');
    document.title = report.title;
    document.querySelector('main').replaceWith(report.querySelector('main'));
    form.querySelector('button').textContent = 'Refresh';
    form.querySelector('output').value = '';
  } catch (error) {
    form.querySelector('output').value = error.message;
  }
});`;

const STATES = {
  running: 'Running',
  off: 'Off',
  suspended: "Suspended, since this deployment lacks an arm's model",
};

const count = (value: number): string => value.toLocaleString('en');
const percent = (share?: number | null): string => (typeof share === 'number' ? `${(share * 100).toFixed(1)}%` : '–');
const points = (gap: number): string => `${gap < 0 ? '−' : '+'}${Math.abs(gap * 100).toFixed(1)}`;

const ROWS: [string, (arm: ArmReport) => string][] = [
  ['Model', ({ model, versions }) => (versions.length > 0 ? `${model} (${versions.join(', ')})` : model)],
  ['Units', ({ units }) => count(units)],
  ['Exposures', ({ exposures, pairs }) => `${count(exposures)} (pairs: ${count(pairs)})`],
  ['Errors', ({ errors, error_rate }) => `${count(errors)} (${percent(error_rate)} by unit)`],
  ['Tokens', ({ tokens, tokens_per_pair }) => `${count(tokens)} (${tokens_per_pair?.toFixed(1) ?? '–'} a pair)`],
  ['Labelled units', ({ labelled_units, labels }) => `${count(labelled_units)} (labels: ${count(labels)})`],
  [
    'Accuracy on feedback',
    ({ accuracy: one }) => (one ? `${percent(one.value)} (${percent(one.low)} to ${percent(one.high)})` : '–'),
  ],
];
const AGREEMENT: (typeof ROWS)[number] = [
  'Agreement',
  ({ agreement, compared_units }) => `${percent(agreement)} (units: ${count(compared_units)})`,
];

function pageOf(title: string, body: Html): Html {
  return html`<!doctype html>
<html lang="en">
  <meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title}</title>
  <style>${raw(STYLE)}</style>
  ${body}
</html>`;
}

function conclusionOf({ conclusion, winner, differences, arms }: ExperimentReport): Html {
  if (conclusion === 'sample ratio mismatch') {
    return html`<p class="conclusion void"><strong>Sample ratio mismatch.</strong> The arms do not have the units that
      their weights promise, so rows are being lost or callers are choosing their arm. No winner can be trusted.</p>`;
  }
  const gaps = arms.some(({ labelled_units }) => labelled_units < MIN_UNITS)
    ? `Each arm needs labels from at least ${MIN_UNITS} units before the test begins.`
    : differences
        .map(({ arm, against, value, low, high }) => {
          return `${arm} against ${against}: ${points(value)} points of accuracy (${points(low)} to ${points(high)}).`;
        })
        .join(' ');
  const headline = winner === null ? 'Not enough data.' : `${winner} wins.`;
  return html`<p class="conclusion ${winner !== null && 'won'}"><strong>${headline}</strong> ${gaps}</p>`;
}

function tableOf({ arms, mode }: ExperimentReport): Html {
  const heads = arms.map(({ name }, i) => html`<th><span style="color: ${COLOURS[i]}">●</span> ${name}</th>`);
  const rows = [...ROWS, ...(mode === 'shadow' ? [AGREEMENT] : [])].map(
    ([title, cell]) => html`<tr><th scope="row">${title}</th>${arms.map((arm) => html`<td>${cell(arm)}</td>`)}</tr>`,
  );
  return html`<div class="wide"><table><thead><tr><td></td>${heads}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

function figureOf(title: string, note: string, plot: Html): Html {
  return html`<figure><h2>${title}</h2><p class="note">${note}</p>${plot}</figure>`;
}

function accuracyFigure({ history }: ExperimentReport): Html {
  const line = history.flatMap(({ labelled_units: x, accuracy }) =>
    accuracy.flatMap((y, arm) => (y === null ? [] : { x, y, colour: COLOURS[arm] })),
  );
  const lowest = Math.floor(Math.min(0.9, ...line.map(({ y }) => y)) * 10) / 10;
  const description = "Each arm's accuracy as labelled units come in.";
  return figureOf('Accuracy on feedback', description, lineChart(description, line, [lowest, 1], '%'));
}

function differenceFigure({ arms, history, differences }: ExperimentReport): Html {
  const names = arms.map(({ name }) => name);
  const line = history.flatMap(({ labelled_units: x, differences }) =>
    differences
      .filter(({ against }) => against === names[0])
      .map(({ arm, value: y, low, high }) => ({ x, y, low, high, colour: COLOURS[names.indexOf(arm)] })),
  );
  // The early intervals are so wide that they would flatten the rest.
  const reach = Math.min(1, 2 * Math.max(0.05, ...differences.flatMap(({ low, high }) => [-low, high])));
  const description = `Points of accuracy above ${names[0]}. An arm wins when the band leaves zero.`;
  return figureOf('The difference', description, lineChart(description, line, [-reach, reach], 'Points'));
}

function trafficFigure({ arms, sample_ratio }: ExperimentReport): Html {
  const total = arms.reduce((sum, { units }) => sum + units, 0);
  const bars = arms.map(({ name, units, share }, index) => ({
    label: `${name}: ${count(units)}`,
    colour: COLOURS[index],
    value: units,
    expected: sample_ratio ? total * share : undefined,
  }));
  const check = `The sample ratio ${sample_ratio?.mismatch ? 'fails' : 'passes'} its check`;
  const note = sample_ratio
    ? `The marks are what the weights promise. ${check} (p = ${sample_ratio.p_value.toPrecision(2)}).`
    : 'The first arm answers, and the second scores the same pairs afterwards.';
  return figureOf('Units', note, barChart('The units of each arm.', bars));
}

/** The report as one document that loads nothing and runs no script. */
export function reportPage(report: ExperimentReport): Html {
  const { name, state, mode, sample, since, alpha, history } = report;
  const start = since === null ? 'Nothing is recorded yet' : `Since ${since.slice(0, 16).replace('T', ' ')} UTC`;
  const main = html`<main>
    <h1>${name}</h1>
    <p class="note">${STATES[state]}. In ${mode} mode, recording ${percent(sample)} of requests. ${start}.</p>
    ${conclusionOf(report)}
    ${tableOf(report)}
    <p class="note">A unit is a user, else a key, else a pair, and counts once however busy it is. The intervals hold
      with ${Math.round(100 - alpha * 100)}% confidence however often you look.</p>
    <div class="halves">
      ${history.length > 0 && [accuracyFigure(report), differenceFigure(report)]}
      ${trafficFigure(report)}
    </div>
  </main>`;
  return pageOf(`${name} · Knowing`, main);
}

/** Asks for the admin key, and fetches the report with it. `nonce` lets its script past the content policy. */
export function signInPage(nonce: string): Html {
  const body = html`<form>
      <label>Admin key <input type="password" autocomplete="off" required autofocus></label>
      <button>Show the report</button> <output role="alert"></output>
    </form>
    <main>
      <h1>An experiment's report</h1>
      <p>It needs an admin key, which <code>npm run keys -- create owner --admin</code> makes. The key is sent to this
        server alone, and is not saved.</p>
    </main>
    <script nonce="${nonce}">${raw(SIGN_IN)}</script>`;
  return pageOf('Experiment · Knowing', body);
}
