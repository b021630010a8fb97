// Part of npm run build.
import { buildPlayground } from './playground/bundle.ts';

await buildPlayground();
