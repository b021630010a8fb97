import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCheckout, outputOf, ROOT } from './checkout.ts';
import { askCommand, askLibrary, COMMANDS, helpOf, JSON_COMMANDS } from './questions.ts';
import { lost, recorded } from './recorded.ts';

const checkout = openCheckout();

test.each([
  ['knowing', ['load', 'KnowingError']],
  ['knowing/client', ['createClient', 'ApiError', 'KnowingError']],
  ['knowing/browser', ['load', 'BrowserError']],
])('%s has its exports', (name, functions) => {
  const exported = checkout.require(name);
  expect(functions.filter((one) => typeof exported[one] !== 'function')).toEqual([]);
});

test('a typed program compiles against the built declarations', async () => {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(await outputOf(spawn(process.execPath, [tsc, '-p', join(import.meta.dirname, 'program')]))).toBe('');
});

test('the package keeps its scripts, and runs on Node 20', () => {
  const { scripts, engines } = checkout.require('knowing/package.json');
  // The others are run below.
  expect(lost(['test', 'build', 'lint', 'prepare', 'setup:native'], Object.keys(scripts))).toEqual([]);
  expect(engines.node).toBe('>=20');
});

test("the library's methods give their results and their errors", async () => {
  expect(await askLibrary(checkout)).toMatchObject(recorded('library'));
});

test.each(COMMANDS)('%s keeps its flags, choices and subcommands', async (command) => {
  const [then, now] = [recorded('help')[command], await helpOf(checkout, command)];
  expect([...lost(then.flags, now.flags), ...lost(then.words, now.words)]).toEqual([]);
});

const ENGLISH_RECIPES =
  'knowing-bert knowing-bert-pruned open-data knowing-bert-base knowing-albert-base knowing-albert verifier';

// Help does not list an argument's choices, but the refusal of a wrong one does.
test.each([
  ['train', `${ENGLISH_RECIPES} elmo-zh bimpm-zh bimpm-zh-vote bimpm-zh-plain bimpm-zh-original`],
  ['evaluate knowledge', 'refit swap'],
  ['bench:knowledge', 'shipped ranking lexical synthetic'],
  ['bench:match', 'banking77 help-desk cost'],
  ['bench:dedupe', 'scaling recall memory templates'],
])("npm run %s keeps its argument's choices", async (command, choices) => {
  const [script, ...args] = command.split(' ');
  const { message } = await checkout.npmRun(script, [...args, 'no-such-choice']).catch((error) => error);
  expect(lost(choices.split(' '), message.match(/[\w-]+/g))).toEqual([]);
});

test.each(Object.keys(JSON_COMMANDS))('knowing %s prints the same JSON', async (name) => {
  expect(await askCommand(checkout, name)).toMatchObject(
    recorded('commands', JSON_COMMANDS[name].includes('wasm') ? 4 : 2)[name],
  );
});
