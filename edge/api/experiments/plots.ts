// Plots as SVG, so that the report is whole without a script: saved to a file, mailed or printed.
import { html } from 'hono/html';

export type Html = ReturnType<typeof html>;

/** A line, in a band if its points have bounds. Values are shares, and are shown in hundredths. */
export interface Series {
  colour: string;
  points: { x: number; y: number; low?: number; high?: number }[];
}

export interface Chart {
  /** For those who cannot see it. */
  description: string;
  xLabel: string;
  /** What is shown of the vertical axis. Anything beyond it is cut off. */
  range: [number, number];
  unit: string;
  series: Series[];
}

const [WIDTH, HEIGHT] = [480, 280];
const [LEFT, RIGHT, TOP, BOTTOM] = [48, WIDTH - 30, 10, HEIGHT - 44];
const BAR_STEP = 54;

/** About five round numbers in the range, no closer than `finest`. */
function ticksOf(low: number, high: number, finest: number): number[] {
  const rough = Math.max((high - low) / 6, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

export function lineChart({ description, xLabel, range: [low, high], unit, series }: Chart): Html {
  const last = Math.max(1, ...series.flatMap(({ points }) => points.map(({ x }) => x)));
  const across = (x: number): number => Math.round(LEFT + (x / last) * (RIGHT - LEFT));
  const up = (y: number): number => Math.round(BOTTOM - ((y - low) / (high - low)) * (BOTTOM - TOP));
  const at = (x: number, y: number): string => `${across(x)},${up(y)}`;

  function draw({ colour, points }: Series): Html {
    const upper = points.map(({ x, y, high = y }) => at(x, high));
    const lower = points.map(({ x, y, low = y }) => at(x, low)).reverse();
    const end = points.at(-1);
    return html`<polygon points="${[...upper, ...lower].join(' ')}" fill="${colour}" opacity=".18"/>
      <polyline points="${points.map(({ x, y }) => at(x, y)).join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>
      ${end && html`<circle cx="${across(end.x)}" cy="${up(end.y)}" r="3.5" fill="${colour}"/>`}`;
  }

  const rows = ticksOf(low, high, 0.01).map(
    (y) => html`<line x1="${LEFT}" x2="${RIGHT}" y1="${up(y)}" y2="${up(y)}" class="${y === 0 ? 'zero' : 'grid'}"/>
      <text x="${LEFT - 6}" y="${up(y) + 4}" text-anchor="end">${Math.round(y * 100)}${unit}</text>`,
  );
  const columns = ticksOf(0, last, 1).map(
    (x) => html`<text x="${across(x)}" y="${BOTTOM + 18}" text-anchor="middle">${x.toLocaleString('en')}</text>`,
  );
  // An inner svg element cuts off what leaves its box.
  const [width, height] = [WIDTH - LEFT, BOTTOM - TOP + 4];
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${description}">
    ${rows}${columns}<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 6}" text-anchor="middle">${xLabel}</text>
    <svg x="${LEFT}" y="${TOP - 2}" width="${width}" height="${height}" viewBox="${LEFT} ${TOP - 2} ${width} ${height}">
      ${series.map(draw)}
    </svg>
  </svg>`;
}

export interface Bar {
  label: string;
  colour: string;
  value: number;
  /** Drawn as a mark across the bar. */
  expected?: number;
}

export function barChart(description: string, bars: readonly Bar[]): Html {
  const longest = Math.max(1, ...bars.flatMap(({ value, expected = 0 }) => [value, expected]));
  const across = (value: number): number => Math.round((value / longest) * (WIDTH - 2));
  const drawn = bars.map(({ label, colour, value, expected }, index) => {
    const top = index * BAR_STEP + 22;
    const x = across(expected ?? 0);
    return html`<text y="${top - 7}">${label}</text>
      <rect y="${top}" width="${across(value)}" height="20" fill="${colour}"/>
      ${x > 0 && html`<line x1="${x}" x2="${x}" y1="${top - 4}" y2="${top + 24}" class="zero"/>`}`;
  });
  return html`<svg viewBox="0 0 ${WIDTH} ${bars.length * BAR_STEP}" role="img" aria-label="${description}">${drawn}</svg>`;
}
