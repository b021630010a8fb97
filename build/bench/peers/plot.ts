// Accuracy against time, as SVG.
export interface Point {
  name: string;
  ms: number;
  accuracy: number;
  isOurs: boolean;
}

const [WIDTH, HEIGHT] = [860, 440];
const [LEFT, RIGHT, TOP, BOTTOM] = [60, WIDTH - 20, 20, HEIGHT - 50];
const LINE = 15;

export function plotOf(points: Point[]): string {
  const logs = points.map(({ ms }) => Math.log10(ms));
  const [least, most] = [Math.min(...logs) - 0.15, Math.max(...logs) + 0.15];
  const twentieths = points.map(({ accuracy }) => 20 * accuracy);
  const [low, high] = [Math.floor(Math.min(...twentieths) - 0.5), Math.ceil(Math.max(...twentieths) + 0.3)];
  const across = (ms: number): number =>
    Math.round(LEFT + ((Math.log10(ms) - least) / (most - least)) * (RIGHT - LEFT));
  const up = (accuracy: number): number => Math.round(BOTTOM - ((20 * accuracy - low) / (high - low)) * (BOTTOM - TOP));

  const rows = Array.from({ length: high - low + 1 }, (_, index) => (low + index) / 20).map(
    (y) =>
      `<path d="M${LEFT} ${up(y)}H${RIGHT}" stroke="#ddd"/><text x="${LEFT - 8}" y="${up(y) + 4}" text-anchor="end">${y.toFixed(2)}</text>`,
  );
  const columns = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
    .filter((ms) => across(ms) >= LEFT && across(ms) <= RIGHT)
    .map((ms) => `<text x="${across(ms)}" y="${BOTTOM + 18}" text-anchor="middle">${ms}</text>`);

  // A label stands above its point, and goes higher while another is in its way.
  const taken: { x: number; y: number; half: number }[] = [];
  const marks = points.map(({ name, ms, accuracy, isOurs }) => {
    const [cx, cy, half] = [across(ms), up(accuracy), 3.4 * name.length];
    const label = { x: Math.min(Math.max(cx, LEFT + half), RIGHT - half), y: cy - 10, half };
    while (taken.some(({ x, y, half }) => Math.abs(x - label.x) < half + label.half && Math.abs(y - label.y) < LINE))
      label.y -= 2;
    taken.push(label);
    const colour = isOurs ? '#1d4ed8' : '#555';
    return `<g fill="${colour}"><circle cx="${cx}" cy="${cy}" r="5"/><path d="M${cx} ${cy}V${label.y + 3}" stroke="${colour}" opacity=".4"/><text x="${Math.round(label.x)}" y="${label.y}" text-anchor="middle">${name}</text></g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="12" role="img">
<title>AUC against the time of one check</title>
<rect width="100%" height="100%" fill="#fff"/>
${[...rows, ...columns, ...marks].join('\n')}
<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 10}" text-anchor="middle">Mean milliseconds of one check, on a log scale</text>
<text transform="translate(14 ${(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">AUC, ordinary pairs and reversals together</text>
</svg>
`;
}
