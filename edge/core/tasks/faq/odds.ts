// One softmax weighs the intents of a message and "none of them". Its signals include how full and how crowded the FAQ
// is, so that a confidence means the same in any FAQ, and one threshold serves them all.

/** From `npm run bench -- faq --fit`. */
export const WEIGHTS = {
  intent: {
    /** The root of the intent's value in the regression. */
    vote: 6.5,
    /** The message's cosines with the intent's centroid, and with its nearest wording. */
    centroid: 8.27,
    nearest: 0.76,
    /** The share of the message's grams that the intent's wordings have. */
    covered: 0.65,
    /** How alike those wordings are, the logarithm of their number, and its inverse. */
    tightness: -4,
    wordings: -0.47,
    sparseness: 1.88,
  },
  none: {
    bias: 3.39,
    /** How near the message is to the next five intents, and how near the wordings around it are to their rivals. */
    runnersUp: 3.61,
    crowding: 3.53,
    /** The share of the message's grams that no wording has. */
    unknown: -0.33,
    /** The logarithm of the number of intents, its inverse, and the logarithm of the wordings an intent. */
    intents: -0.3,
    fewness: 0.15,
    wordings: -0.11,
  },
};

export type Signals = typeof WEIGHTS;

/** Under a half, since a message that the FAQ covers may fit two intents. */
export const FAQ_THRESHOLD = 0.36;

export function logitOf<Name extends string>(weights: Record<Name, number>, signals: Record<Name, number>): number {
  return (Object.keys(weights) as Name[]).reduce((sum, name) => sum + weights[name] * signals[name], 0);
}
