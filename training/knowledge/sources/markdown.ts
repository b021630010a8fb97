import { decodeHTML } from 'entities';
import { lexer, type MarkedToken, type Token } from 'marked';
import type { Article } from '../article.ts';
import type { Page } from './page.ts';

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n([\s\S]*?)\n\1[ \t]*(?:\n|$)/;

/**
 * The title is the front matter's, or else a heading that comes before any text, or else the page's own. The lead is the
 * first section that has text.
 */
export function markdownArticle({ title, body }: Page): Article {
  const [matter = '', , fields = ''] = FRONT_MATTER.exec(body) ?? [];
  const declared = /^title[ \t]*[:=][ \t]*(["']?)(.+?)\1[ \t]*$/m.exec(fields)?.[2];
  let heading: string | undefined;
  const paragraphs: string[] = [];
  for (const token of lexer(body.slice(matter.length))) {
    const text = plainText(token).replace(/\s+/g, ' ').trim();
    if (token.type === 'heading' && paragraphs.length > 0) break;
    if (token.type === 'heading') heading ??= text;
    else if (text !== '') paragraphs.push(text);
  }
  return { title: declared || heading || title, text: paragraphs.join('\n') };
}

function plainText(unknown: Token): string {
  const token = unknown as MarkedToken;
  const join = (tokens: Token[] = [], separator = ''): string => tokens.map(plainText).join(separator);
  switch (token.type) {
    case 'text':
      return token.tokens ? join(token.tokens) : decodeHTML(token.text);
    case 'codespan':
    case 'escape':
      return token.text;
    case 'br':
      return ' ';
    case 'list':
      return join(token.items, ' ');
    case 'list_item':
    case 'blockquote':
      return join(token.tokens, ' ');
    case 'image':
      return '';
    default:
      return 'tokens' in token ? join(token.tokens) : '';
  }
}
