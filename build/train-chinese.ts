// The Chinese half of `npm run train`.
import { Option } from 'commander';
import type { BimpmManifest } from '../edge/core/artifacts/model.ts';
import type { Host } from '../edge/core/host.ts';
import { textSources } from '../training/data/texts.ts';
import { BIMPM_RECIPES, type BimpmRecipe, bimpmInProfile, ELMO } from '../training/recipes/chinese.ts';
import type { Profile } from '../training/recipes/recipe.ts';

export const ELMO_RECIPE = 'elmo-zh';
export const CHINESE_RECIPES = [ELMO_RECIPE, ...Object.keys(BIMPM_RECIPES)];

export interface ChineseFlags {
  text?: string[];
  elmo?: string;
  run?: string[];
}

export const chineseOptions = (): Option[] => [
  new Option(
    '--text <paths...>',
    'Chinese: files or folders of text to pre-train ELMo on (default: KNOWING_DATA/text-zh)',
  ),
  new Option('--elmo <file>', 'Chinese: an ELMo that is trained already').conflicts('text'),
  new Option('--run <names...>', "Chinese: only these of the recipe's runs").choices(
    Object.keys(BIMPM_RECIPES['bimpm-zh'].runs),
  ),
];

function withRuns(recipe: BimpmRecipe, names = Object.keys(recipe.runs)): BimpmRecipe {
  const runs = Object.entries(recipe.runs).filter(([name]) => names.includes(name));
  const all = Object.keys(recipe.runs).join(', ');
  if (runs.length < new Set(names).size) throw new Error(`${recipe.id} has only these runs: ${all}. Leave --run out.`);
  if (recipe.vote && runs.length < Object.keys(recipe.runs).length)
    throw new Error(`${recipe.id} needs all of its runs: ${all}. Leave --run out.`);
  return { ...recipe, runs: Object.fromEntries(runs) };
}

export async function trainElmo(profile: Profile, { text, elmo, run }: ChineseFlags, runs: string): Promise<void> {
  if (elmo || run) throw new Error(`${ELMO_RECIPE} makes an ELMo in one run, so it takes neither --elmo nor --run.`);
  const { describePerplexity, elmoPath, pretrainElmo } = await import('../training/chinese/pretrain.ts');
  console.log(describePerplexity((await pretrainElmo(ELMO[profile], textSources(text), runs)).pretraining));
  console.error(`Wrote ${elmoPath(runs, ELMO[profile])}.`);
}

export async function trainBimpm(
  name: string,
  profile: Profile,
  { text, elmo, run }: ChineseFlags,
  place: { out: string; runs: string; host: Host },
): Promise<BimpmManifest> {
  const recipe = withRuns(bimpmInProfile(BIMPM_RECIPES[name], profile), run);
  if (typeof recipe.words === 'number' && (text || elmo))
    throw new Error(`${name} has no ELMo, so it takes neither --text nor --elmo.`);
  const { runBimpmRecipe } = await import('../training/chinese/run-recipe.ts');
  return runBimpmRecipe(recipe, { ...place, text, elmo });
}
