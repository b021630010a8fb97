import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { rowFormatter } from '../../../edge/tables/output.ts';

test('in CSV, what starts like a formula stays text, and a number stays a number', () => {
  const formulas = ['=1+1', '+A1', '-2+3', '@SUM(A1)', '\t=1', ' =1', '＝1'];
  const { header, format } = rowFormatter('csv', ['=name'], []);
  const written = [...formulas, '-5', 'a=b'].map((text) => format({ '=name': text }, {}));
  expect(parse(header + written.join('')).flat()).toEqual([
    "'=name",
    ...formulas.map((text) => `'${text}`),
    '-5',
    'a=b',
  ]);
  expect(format({ '=name': 'a;=1' }, {})).toBe('"a;=1"\n');
});

test("a row's own column never hides a result, nor is lost", () => {
  const own = { score: 4, input_score: 3 };
  const line = rowFormatter('jsonl', [], ['score']).format(own, { score: 0.5 });
  expect(JSON.parse(line)).toEqual({ input_input_score: 4, input_score: 3, score: 0.5 });
  expect(rowFormatter('csv', ['score'], ['score']).header).toBe('input_score,score\n');
});

test('keys that objects treat specially are columns like any other', () => {
  const line = '{"__proto__":"a","constructor":"b"}\n';
  expect(rowFormatter('jsonl', [], []).format(JSON.parse(line), {})).toBe(line);
  expect(rowFormatter('csv', ['__proto__', 'constructor', 'toString'], []).format(JSON.parse(line), {})).toBe('a,b,\n');
});
