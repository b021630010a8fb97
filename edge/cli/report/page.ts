import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { html, raw } from 'hono/html';
import { reliabilityCurve } from '../../evaluation/calibration.ts';
import type { Scored } from '../../evaluation/classification.ts';
import { precisionRecallCurve } from '../../evaluation/thresholds.ts';
import { figure } from '../terminal/text.ts';
import type { Evaluation } from './evaluation.ts';
import { pageHead } from './head.ts';
import { figureRows, findings, headline } from './summary.ts';

const MAX_POINTS = 1000;

const STYLE = `
.halves { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 0 2.5rem }
figure { margin: 0; min-width: 0 }
.text { width: 38% }
.u-legend { font-size: 13px } .u-legend th, .u-legend td { border: 0 } .u-legend .u-marker { display: none }`;

/** Runs in the page, after uPlot and a constant `plots`. */
const DRAW = `
const value = (_, number) => (number == null ? '–' : String(Number(number.toFixed(3))));
const line = (label, more) => ({ label, value, stroke: '#2458d3', width: 2, ...more });
const hidden = (label) => ({ label, value, scale: label, paths: () => null, points: { show: false } });
function plot(id, [x, y], series, data, mark) {
  const box = document.getElementById(id);
  const size = () => ({ width: box.clientWidth, height: 340 });
  const unit = { time: false, range: [0, 1.02] };
  const draw = (chart) => {
    const at = (a, b) => [chart.valToPos(a, 'x', true), chart.valToPos(b, 'y', true)];
    chart.ctx.save();
    chart.ctx.beginPath();
    mark(chart.ctx, at);
    chart.ctx.restore();
  };
  const chart = new uPlot({
    ...size(), scales: { x: unit, y: unit }, axes: [{ label: x }, { label: y }], cursor: { drag: { x: false } },
    series: [{ label: x, value }, ...series], hooks: { draw: [draw] },
  }, data, box);
  addEventListener('resize', () => chart.setSize(size()));
}
plot('curve', ['Recall', 'Precision'], [line('Precision', { points: { show: false } }), hidden('Threshold')], plots.curve,
  (pen, at) => {
    if (plots.current.includes(null)) return;
    pen.arc(...at(...plots.current), 5 * devicePixelRatio, 0, 2 * Math.PI);
    pen.fillStyle = '#d9480f';
    pen.fill();
  });
plot('reliability', ['Score', 'Share of paraphrases'], [line('Share', { points: { show: true, size: 8 } }), hidden('Pairs')],
  plots.reliability, (pen, at) => {
    pen.moveTo(...at(0, 0));
    pen.lineTo(...at(1, 1));
    Object.assign(pen, { strokeStyle: '#8a93a5', lineWidth: devicePixelRatio });
    pen.setLineDash([6, 6]);
    pen.stroke();
  });`;

const uplot = (file: string): Promise<string> =>
  readFile(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), 'utf8');

const columnsOf = <T>(points: T[], keys: (keyof T)[]): unknown[][] => keys.map((key) => points.map((one) => one[key]));

/** Numbers only, so that no text of a user's is ever inside a script. */
function plotData({ recall, precision }: Evaluation, rows: readonly Scored[]): object {
  const curve = precisionRecallCurve(rows);
  const step = Math.ceil(curve.length / MAX_POINTS);
  const sampled = curve.filter((_, rank) => rank % step === 0 || rank === curve.length - 1);
  return {
    curve: columnsOf(sampled, ['recall', 'precision', 'threshold']),
    current: [recall, precision],
    reliability: columnsOf(reliabilityCurve(rows), ['score', 'observed', 'count']),
  };
}

function mistakesSection({ mistakes }: Evaluation): unknown {
  if (mistakes.length === 0) return '';
  const rows = mistakes.map(
    ({ line, label, score, text_a, text_b }) =>
      html`<tr><td>${line}<td>${label ? 'same' : 'different'}<td>${figure(score)}
      <td class="text" dir="auto">${text_a}</td><td class="text" dir="auto">${text_b}</td></tr>`,
  );
  return html`<h2>The worst mistakes</h2>
    <table><tr><th>Line<th>Label<th>Score<th>Text A<th>Text B</tr>${rows}</table>`;
}

/** One HTML page that holds all that it needs. */
export async function reportPage(name: string, evaluation: Evaluation, rows: readonly Scored[]): Promise<string> {
  const figures = figureRows(evaluation).map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  const page =
    await html`${pageHead(`Knowing on ${name}`, headline(evaluation), (await uplot('uPlot.min.css')) + STYLE)}
<div class="halves">
  <section><h2>Figures</h2><table><tr><th>Figure<th>Value<th>95% interval</tr>${figures}</table></section>
  <section><h2>Findings</h2><ul>${findings(evaluation).map((sentence) => html`<li>${sentence}</li>`)}</ul></section>
  <figure><h2>Precision and recall</h2><p>At every threshold. The dot is the one in use.</p><div id="curve"></div></figure>
  <figure><h2>Reliability</h2><p>Calibrated scores lie on the dashed line.</p><div id="reliability"></div></figure>
</div>
${mistakesSection(evaluation)}
<script>${raw(await uplot('uPlot.iife.min.js'))}</script>
<script>const plots = ${raw(JSON.stringify(plotData(evaluation, rows)))};${raw(DRAW)}</script>
</html>
`;
  return page.toString();
}
