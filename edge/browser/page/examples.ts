import type { Pair } from '../../core/types.ts';

export const EXAMPLES: Record<string, Pair> = {
  'A rewording': {
    text_a: 'How do I reset my password?',
    text_b: 'I forgot my password. How can I change it?',
  },
  'A reversal': {
    text_a: 'The server sends the certificate to the client.',
    text_b: 'The client sends the certificate to the server.',
  },
  Jargon: {
    text_a: 'The patient had a myocardial infarction last year.',
    text_b: 'Last year the patient suffered a heart attack.',
  },
  Chinese: { text_a: '怎么修改我的登录密码？', text_b: '登录密码如何更改？' },
};
