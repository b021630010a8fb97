import { expect, test } from 'vitest';
import { runGate } from '../../../build/release/gate.ts';

const LIMITS = {
  validationDrop: 0.02,
  setDrop: 0.05,
  suiteDrop: 0.02,
  frozenDrop: 0,
  int8Agreement: 0.98,
  sizeRatio: 1.1,
  memoryRatio: 1.15,
  timeRatio: 1.3,
};
const QQP = { name: 'qqp', licence: "Quora's", commercial: false };
const OWN = { name: 'own-data', licence: "The owner's", commercial: null };

/** A candidate that is level with the live model on everything, as `change` leaves it. */
function failuresOf(change) {
  const level = (name, kind) => {
    const figures = { pairs: 400, accuracy: 0.8, precision: 0.9, auc: 0.9 };
    return { name, kind, live: figures, candidate: { ...figures }, p: 1 };
  };
  const sets = ['parade', 'qqp', 'paws', 'mrpc', 'mqp'].map((name) => level(name, 'validation'));
  const [suite, frozen] = [level('suite', 'suite'), { ...level('frozen', 'frozen'), threshold: 0.9 }];
  const comparison = {
    results: [...sets, suite, frozen],
    int8: { pairs: 500, agreement: 0.99 },
    cpuMs: { live: 40, candidate: 40 },
  };
  const model = {
    id: 'm',
    bytes: { live: 7e7, candidate: 7e7 },
    terms: { live: [QQP], candidate: [QQP, OWN] },
    comparison,
  };
  const memoryMiB = { live: { public: 60 }, candidate: { public: 60 } };
  const assets = { 'weights.bin': { bytes: 2e7 } };
  const config = { gate: { ...LIMITS }, models: { m: { frozen: { metrics: ['accuracy'] } } } };
  change({ sets, suite, frozen, comparison, model, memoryMiB, assets, config });
  const checks = runGate({ models: [model], memoryMiB }, assets, config);
  return checks.filter(({ passed }) => !passed).map(({ criterion, detail }) => `${criterion}: ${detail}`);
}

const each = (sets, figures) => sets.map((set) => Object.assign(set.candidate, figures));
const fall = (set, p) => Object.assign(set, { p }) && each([set], { accuracy: 0.73 });

test.each([
  ['is level', () => {}],
  ['falls by just the limit', ({ sets }) => each(sets, { accuracy: 0.78 })],
  ['falls on one set, as chance may', ({ sets }) => fall(sets[1], 0.2)],
  ['loses in a frozen metric that the owner did not choose', ({ frozen }) => each([frozen], { precision: 0.5 })],
  ['has data that is accepted by name', ({ config }) => Object.assign(config.gate, { acceptedTerms: ['qqp'] })],
  ['has data of an accepted class', ({ config }) => Object.assign(config.gate, { acceptedTerms: ['non-commercial'] })],
  ['has a large file, for origins only', ({ assets }) => Object.assign(assets, { big: { bytes: 3e7 } })],
])('a candidate that %s passes', (_, change) => expect(failuresOf(change)).toEqual([]));

test.each([
  [({ sets }) => each(sets, { accuracy: 0.77 }), /^validation: mean accuracy of 5 sets went from 0.800 to 0.770/],
  [({ sets }) => each(sets, { auc: 0.85 }), /^validation: mean AUC .*gate.validationDrop allows a fall of 0.02/],
  [
    ({ sets }) => each(sets, { auc: 0.878 }) && Object.assign(sets[0], { live: {}, candidate: {} }),
    /^validation: mean AUC of 4 sets went from 0.900/,
  ],
  [({ sets }) => fall(sets[1], 0.001), /^validation: accuracy on qqp .*gate.setDrop/],
  [({ suite }) => each([suite], { accuracy: 0.77 }), /^suite: /],
  [({ frozen }) => each([frozen], { accuracy: 0.7975 }), /^frozen: accuracy on 400 frozen pairs at the threshold 0.9/],
  [
    ({ frozen, config }) =>
      config.models.m.frozen.metrics.push('precision') && each([frozen], { precision: undefined }),
    /^frozen: precision .* to 0.000/,
  ],
  [({ model }) => model.terms.candidate.push({ name: 'mqp', commercial: null }), /^terms: .* mqp \(unstated\) /],
  [
    ({ config }) => Object.assign(config.gate, { acceptedTerms: ['commercial'] }),
    /^terms: .* of qqp \(non-comm\S+ are/,
  ],
  [({ comparison }) => Object.assign(comparison.int8, { agreement: 0.97 }), /^int8: /],
  [({ comparison }) => Object.assign(comparison.cpuMs, { candidate: 60 }), /^speed: .* 1.50 times the live/],
  [({ model }) => Object.assign(model.bytes, { candidate: 8e7 }), /^size: 80.0 MB is 1.14 times/],
  [
    ({ assets, config }) => Object.assign(config, { edge: {} }) && Object.assign(assets, { big: { bytes: 3e7 } }),
    /^size: big is over the 25 MiB/,
  ],
  [({ memoryMiB }) => Object.assign(memoryMiB.candidate, { public: 70 }), /^memory: .*gate.memoryRatio/],
  [
    ({ memoryMiB, config }) =>
      Object.assign(config, { edge: {} }) &&
      Object.assign(memoryMiB, { live: { public: 120 }, candidate: { public: 125 } }),
    /^memory: 125 MiB is more than an isolate's/,
  ],
])('spoiled candidate %# is refused for its one reason', (change, reason) => {
  expect(failuresOf(change)).toEqual([expect.stringMatching(reason)]);
});
