import { type Browser, chromium } from 'playwright-core';
import { which } from 'zx';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export const NO_CHROMIUM = 'needs Chromium on PATH, or its path in CHROMIUM: apt-get install chromium';

/** WebGPU on a software adapter, which any machine has: right, but slow. */
export const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-unsafe-swiftshader',
];

export const findChromium = (): string | undefined =>
  process.env.CHROMIUM || NAMES.flatMap((name) => which.sync(name, { nothrow: true }) ?? [])[0];

export function launchChromium(args: string[] = []): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(`This ${NO_CHROMIUM}`);
  return chromium.launch({ executablePath, args: ['--disable-quic', ...args] });
}
