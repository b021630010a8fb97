export const WIDTH = 3;

/** Stands in for every graph. Its score is a probability only if all of its inputs are numbers. */
export async function run(inputs) {
  const [rows, length] = (inputs.ids ?? inputs.words)?.dims ?? [1, 1];
  const isSound = Object.values(inputs).every(({ data }) => data.every(Number.isFinite));
  const filled = (...dims) => ({
    data: new Float32Array(dims.reduce((a, b) => a * b)).fill(isSound ? 0.5 : Number.NaN),
    dims,
  });
  const scores = ['text_score', 'knowledge_score', 'gate', 'raw_score', 'attention'].map((name) => [
    name,
    filled(rows),
  ]);
  return {
    ...Object.fromEntries(scores),
    states: filled(rows, length, WIDTH),
    vector: filled(rows, WIDTH),
    logits: filled(rows, 7),
  };
}
