// npm run screenshot: remakes the README's picture of the playground.
import { join } from 'node:path';
import { Command } from 'commander';
import { artifactsIn } from '../edge/cli/paths.ts';
import { PACKAGE_ARTIFACTS } from '../edge/node/host.ts';
import { replaceFile } from '../edge/node/outputs.ts';
import { checkOutputs } from '../edge/node/overwrites.ts';
import { startWorkers } from './local/workerd.ts';
import { buildPlayground } from './playground/bundle.ts';
import { launchChromium } from './playground/chromium.ts';
import { ROOT } from './process/root.ts';
import { runScript } from './process/script.ts';

const WIDTH = 1100;
const MARGIN = 14;
const PATIENCE_MS = 180_000;

async function screenshot({ artifacts, out }: { artifacts?: string; out: string }): Promise<void> {
  await checkOutputs(artifactsIn([artifacts ?? PACKAGE_ARTIFACTS]), { '--out': out });
  await buildPlayground();
  const browser = await launchChromium();
  const { url, stop } = await startWorkers({ artifacts });
  try {
    const page = await browser.newPage({ viewport: { width: WIDTH, height: 1200 }, reducedMotion: 'reduce' });
    page.setDefaultTimeout(PATIENCE_MS);
    const settled = (): Promise<unknown> =>
      page.waitForFunction(() => document.querySelector('.answer') && !document.querySelector('[aria-busy="true"]'));
    await page.goto(url);
    await settled();
    // Again, so that the times shown are not those of loading the models.
    await page.reload();
    await settled();
    const { y, height } = (await page.locator('.cards').boundingBox()) as { y: number; height: number };
    await replaceFile(out, await page.screenshot({ clip: { x: 0, y: 0, width: WIDTH, height: y + height + MARGIN } }));
    console.log(`Wrote ${out}.`);
  } finally {
    await Promise.all([browser.close(), stop()]);
  }
}

await runScript(
  new Command('npm run screenshot --')
    .option('--artifacts <dir>', 'show the models in this folder')
    .option('--out <file>', 'the PNG to write', join(ROOT, 'docs/playground.png'))
    .action(screenshot),
);
