// The two runs of `npm run train` that fixtures/checkpoints holds checkpoints of.
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { fixture } from './checkout.ts';

const THINGS = [
  'apple',
  'river',
  'engine',
  'cloud',
  'stone',
  'ticket',
  'garden',
  'window',
  'pencil',
  'market',
  'tiger',
];
const VERBS = ['重置', '修改', '查询', '取消', '申请'];
const NOUNS = ['密码', '地址', '订单', '账户', '发票', '头像', '客户'];

const table = (from, to, row) =>
  Array.from({ length: to - from }, (_, at) => `${row(from + at).join('\t')}\n`).join('');

function parade(from, to) {
  const words = (n) => [n, 2 * n + 1, Math.floor(n / 11) + 5].map((at) => THINGS[at % 11]).join(' ');
  const row = (n) => [3 * (n % 2), n % 2, n, words(n), `${words(n % 2 ? n : n + 3)} mirror`];
  return `Four-class labels\tBinary labels\tEntity\tDefinition1\tDefinition2\n${table(from, to, row)}`;
}

function bank(from, to) {
  const words = (n) => VERBS[n % 5] + NOUNS[n % 7];
  return table(from, to, (n) => [`如何${words(n)}`, `怎么${words(n % 2 ? n : n + 3)}`, n % 2]);
}

const graded = (name) =>
  `id\ta\tb\tscore\n${table(0, 2, (n) => [n, `${name} ${THINGS[n]}`, `${THINGS[1]} ${name}`, 4 * n])}`;

const DATA = {
  'pairs-en/mqp/mqp.csv': table(0, 60, (n) => [`1,question ${n >> 1},${THINGS[n % 11]} ${n},${n % 2}`]),
  ...Object.fromEntries(['train', 'dev', 'test'].map((name) => [`pairs-en/biosses/${name}.tsv`, graded(name)])),
  'pairs-en/parade/PARADE_train.txt.gz': gzipSync(parade(0, 16)),
  'pairs-en/parade/PARADE_validation.txt': parade(16, 24),
  'pairs-en/parade/PARADE_test.txt': parade(24, 28),
  'pairs-zh/bq/train.tsv.gz': gzipSync(bank(0, 20)),
  'pairs-zh/bq/dev.tsv': bank(20, 28),
  'pairs-zh/bq/test.tsv': bank(28, 32),
  'pairs-zh/afqmc/train.tsv.gz': gzipSync(bank(32, 34)),
  'pairs-zh/afqmc/dev.tsv': bank(34, 38),
};

/** Lays out their inputs in `folder`. The verifier is that of the checkout at `root`. */
export function trainingRuns(folder, root) {
  for (const [name, content] of Object.entries(DATA)) {
    mkdirSync(dirname(join(folder, 'data', name)), { recursive: true });
    writeFileSync(join(folder, 'data', name), content);
  }
  const artifacts = join(folder, 'artifacts');
  cpSync(fixture('format-1/knowledge'), join(artifacts, 'knowledge'), { recursive: true });
  mkdirSync(join(artifacts, 'models'));
  symlinkSync(join(root, 'artifacts/models/verifier'), join(artifacts, 'models/verifier'), 'junction');

  const run = (recipe, checkpoint, flags) => {
    const out = join(folder, recipe);
    return { out, checkpoint, args: [recipe, '--profile', 'smoke', '--artifacts', artifacts, '--out', out, ...flags] };
  };
  return {
    env: { KNOWING_DATA: join(folder, 'data'), KNOWING_NATIVE: '0' },
    runs: {
      knowing: run('knowing-bert-base', 'knowing-bert-base.test-released-fixtures-backbone.smoke/seed-1.safetensors', [
        '--backbone',
        'test/released/fixtures/backbone',
      ]),
      bimpm: run('bimpm-zh', 'bimpm-zh.smoke/adam.safetensors', [
        '--elmo',
        fixture('elmo.safetensors'),
        '--run',
        'adam',
      ]),
    },
  };
}
