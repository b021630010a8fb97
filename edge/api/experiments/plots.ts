// Plots as SVG, so that the report is whole without a script: saved to a file, mailed or printed.

// @ts-expect-error Its types are declared under the package's former name.
import { createDocument } from '@mixmark-io/domino';
import { areaY, barX, dot, lineY, type PlotOptions, plot, ruleY, selectLast, text, tickX } from '@observablehq/plot';
import { type html, raw } from 'hono/html';

export type Html = ReturnType<typeof html>;

/** A point of one arm's line, in a band if it has bounds. Values are shares, and are shown in hundredths. */
export interface Point {
  colour: string;
  x: number;
  y: number;
  low?: number;
  high?: number;
}

export interface Bar {
  label: string;
  colour: string;
  value: number;
  /** Drawn as a mark across the bar. */
  expected?: number;
}

/** `description` is for those who cannot see it. */
function draw(description: string, options: PlotOptions): Html {
  const document = createDocument();
  const svg = plot({ document, width: 480, ariaLabel: description, color: { type: 'identity' }, ...options });
  svg.setAttribute('role', 'img');
  return raw(svg.outerHTML);
}

/** Anything beyond `range` is drawn at its edge. */
export function lineChart(description: string, points: Point[], range: [number, number], unit: string): Html {
  const line = { x: 'x', y: 'y', z: 'colour' };
  return draw(description, {
    height: 280,
    marginBottom: 40,
    x: { label: 'Labelled units', zero: true },
    y: { label: unit, percent: true, domain: range.map((share) => share * 100), clamp: true, grid: true },
    marks: [
      areaY(points, { x: 'x', y1: 'low', y2: 'high', fill: 'colour', opacity: 0.18 }),
      ruleY(range[0] <= 0 ? [0] : []),
      lineY(points, { ...line, stroke: 'colour', strokeWidth: 2 }),
      dot(points, selectLast({ ...line, fill: 'colour' })),
    ],
  });
}

export function barChart(description: string, bars: Bar[]): Html {
  return draw(description, {
    height: 54 * bars.length,
    x: { axis: null, domain: [0, Math.max(1, ...bars.flatMap(({ value, expected = 0 }) => [value, expected]))] },
    y: { axis: null, domain: bars.map(({ label }) => label), padding: 0.5, align: 1 },
    marks: [
      barX(bars, { x: 'value', y: 'label', fill: 'colour' }),
      tickX(bars, { x: 'expected', y: 'label', inset: -4, strokeWidth: 1.5 }),
      text(bars, { y: 'label', text: 'label', frameAnchor: 'left', dy: -20 }),
    ],
  });
}
