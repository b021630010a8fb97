// @ts-expect-error Its types are declared under the package's former name.
import { createDocument } from '@mixmark-io/domino';
import { dot, plot, text } from '@observablehq/plot';

export interface Point {
  name: string;
  ms: number;
  accuracy: number;
  isOurs: boolean;
}

/** Accuracy against time, as SVG. */
export function plotOf(points: Point[]): string {
  const place = { x: 'ms', y: 'accuracy', fill: ({ isOurs }: Point) => (isOurs ? '#1d4ed8' : '#555') };
  const svg = plot({
    document: createDocument(),
    ariaLabel: 'AUC against the time of one check',
    width: 860,
    height: 520,
    inset: 50,
    insetRight: 150,
    color: { type: 'identity' },
    x: { type: 'log', label: 'Mean milliseconds of one check, on a log scale' },
    y: { grid: true, label: 'AUC, ordinary pairs and reversals together' },
    // Contenders that differ only in their runtime lie at one height, where level labels would overlap.
    marks: [
      dot(points, { ...place, r: 4 }),
      text(points, { ...place, text: 'name', textAnchor: 'start', rotate: -15, dx: 7 }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('style', 'background: white; color: black');
  return svg.outerHTML;
}
