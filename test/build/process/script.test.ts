import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runBuildScript } from '../../../build/process/script.ts';
import { scratchFolder } from '../../scratch.ts';

const scratch = scratchFolder();

function scriptThat(name, work) {
  const file = join(scratch, `${name}.mjs`);
  const shared = new URL('../../../build/process/script.ts', import.meta.url);
  writeFileSync(file, `await (await import('${shared}')).runScript({ async parseAsync() { ${work} } });`);
  return file;
}

test("a script's failure comes back whole, whatever it has printed", async () => {
  const reason = `The first line.\n${'x'.repeat(100_000)}`;
  const script = scriptThat('fails', `console.error('error: a decoy'); throw new Error(${JSON.stringify(reason)});`);
  await expect(runBuildScript(script, [])).rejects.toHaveProperty('message', reason);
});

test('a script that is killed says so, and one that succeeds ends by itself', async () => {
  const killed = scriptThat('killed', "process.kill(process.pid, 'SIGKILL');");
  await expect(runBuildScript(killed, [])).rejects.toThrow('ended with SIGKILL. Run again to resume.');
  await expect(runBuildScript(scriptThat('succeeds', ''), [])).resolves.toBeUndefined();
});

test.each(['before', 'after'])('a script ends when its parent goes %s it has begun', async (when) => {
  const script = scriptThat('endless', "console.log('begun'); setInterval(() => {}, 1000);");
  const child = fork(script, { silent: true, execArgv: [] });
  onTestFinished(() => child.kill());
  if (when === 'after') await once(child.stdout, 'data');
  child.disconnect();
  expect(await once(child, 'exit')).toEqual([1, null]);
});
