// The code of docs/llm-cache.md, in a project that has the built package in its node_modules.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { ROOT } from '../../build/process/root.ts';
import { scratchFolder } from '../scratch.ts';

const project = scratchFolder();
mkdirSync(join(project, 'node_modules'));
symlinkSync(ROOT, join(project, 'node_modules/knowing'));
for (const peer of ['ai', '@langchain'])
  symlinkSync(join(ROOT, 'node_modules', peer), join(project, 'node_modules', peer));

const page = marked.lexer(readFileSync(join(ROOT, 'docs/llm-cache.md'), 'utf8'));
const [example, langchain, ai] = page.filter(({ lang }) => lang === 'js').map(({ text }) => text);

async function run(program) {
  writeFileSync(join(project, 'main.mjs'), program);
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['main.mjs'], { cwd: project });
  expect(stderr).toBe('');
  return stdout.trim().split('\n');
}

test("the example serves a rewording and no reversal, and only a cache loads the file's library", async () => {
  const report = "console.log(process.report.getReport().sharedObjects.some((file) => file.includes('libsql')));";
  const program = `${example.replace('await load();', `$&${report}`)}\n${report}`;
  expect(await run(program)).toEqual(['false', 'Open Settings.', 'A miss', 'true']);
});

test.each([
  [
    'LangChain.js',
    `import { FakeListChatModel } from '@langchain/core/utils/testing';
    let model = new FakeListChatModel({ responses: ['1', '2'] });
    ${langchain}
    const ask = (prompt) => model.invoke(prompt);`,
  ],
  [
    'the AI SDK',
    `import { generateText } from 'ai';
    import { MockLanguageModelV4 } from 'ai/test';
    const rest = { finishReason: { unified: 'stop' }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
    let calls = 0;
    const doGenerate = async () => ({ content: [{ type: 'text', text: String(++calls) }], ...rest });
    let model = new MockLanguageModelV4({ doGenerate });
    ${ai}
    const ask = (prompt) => generateText({ model, prompt });`,
  ],
])('two lines cache a program of %s', async (_, program) => {
  const asking = "for (const verb of ['do', 'can']) console.log((await ask('How ' + verb + ' I pay by card?')).text);";
  expect(await run(`${program}\n${asking}`)).toEqual(['1', '1']);
});
