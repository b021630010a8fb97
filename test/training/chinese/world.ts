// A made-up Chinese in which a tiny model learns something: questions of one form about a few things.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { seededRandom } from '../../../edge/core/random.ts';
import { BIMPM_RECIPES, bimpmInProfile, ELMO } from '../../../training/recipes/chinese.ts';

const ASKING = ['如何', '怎么', '怎样', '能否'];
const VERBS = ['重置', '修改', '查询', '取消', '申请', '删除'];
const THINGS = ['密码', '地址', '订单', '账户', '发票', '头像'];
const WHO = ['我', '我们', '客户', '用户', '学生', '老人', '朋友', '同事'];

function writer(seed) {
  const random = seededRandom(seed);
  const any = (list) => list[Math.floor(random() * list.length)];
  const question = (verb = any(VERBS), thing = any(THINGS)) => `${any(WHO)}${any(ASKING)}${verb}${thing}`;
  const other = (list, one) => any(list.filter((word) => word !== one));
  function pair(label) {
    const [verb, thing] = [any(VERBS), any(THINGS)];
    const second = label ? question(verb, thing) : question(other(VERBS, verb), other(THINGS, thing));
    return `${question(verb, thing)}\t${second}\t${label}\n`;
  }
  return { question, pairs: (count) => Array.from({ length: count }, (_, index) => pair(index % 2)).join('') };
}

export const questions = (count) => Array.from({ length: count }, writer(1).question.bind(null, undefined, undefined));

/** Fills a folder as `KNOWING_DATA` is filled. */
export function writeChineseData(folder) {
  const { pairs } = writer(2);
  const files = {
    'pairs-zh/bq/train.tsv.gz': pairs(320),
    'pairs-zh/bq/dev.tsv': pairs(40),
    'pairs-zh/bq/test.tsv': pairs(40),
    'pairs-zh/afqmc/train.tsv.gz': pairs(2),
    'pairs-zh/afqmc/dev.tsv': pairs(10),
    'text-zh/questions/all.txt': questions(800).join('?\n'),
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), name.endsWith('.gz') ? gzipSync(text) : text);
  }
  return folder;
}

export const TINY_ELMO = {
  ...ELMO.smoke,
  corpus: { shardWords: 2500, heldOut: 16 },
  schedule: { ...ELMO.smoke.schedule, batchSize: 24, backboneRate: 0.02 },
};

/** A recipe's smoke profile, with enough of its first run to learn the made-up pairs. */
export function tinyRecipe(name) {
  const recipe = bimpmInProfile(BIMPM_RECIPES[name], 'smoke');
  const runs = Object.entries(recipe.runs).map(([run, schedule]) => [
    run,
    run === 'adam'
      ? { ...schedule, batchSize: 24, epochs: 2, backboneRate: 0.02, headRate: 0.02 }
      : { ...schedule, batchSize: 160 },
  ]);
  const words = typeof recipe.words === 'number' ? 8 : TINY_ELMO;
  return { ...recipe, words, pairs: 320, runs: Object.fromEntries(runs), dropout: { ...recipe.dropout, rate: 0.1 } };
}
