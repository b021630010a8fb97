/** A page as its source has it. Turning it into plain text is the slow step, so that waits until the page is needed. */
export interface Page {
  title: string;
  body: string;
  /** `lead` is plain text that is a lead already; `extract` is a whole wiki article as plain text. */
  markup: 'lead' | 'extract' | 'wikitext' | 'markdown' | 'text';
  url?: string;
  names?: string[];
}

export type SkipReason =
  | 'redirect'
  | 'not an article'
  | 'list'
  | 'disambiguation'
  | 'no lead'
  | 'not about a term'
  | 'repeated title'
  | 'unreadable'
  | 'empty file'
  | 'not UTF-8'
  | 'no title or text'
  | 'not a source';

/** Other names of the article with the title `to`. */
export interface Redirects {
  names: string[];
  to: string;
}

export interface Skip {
  skipped: SkipReason;
  /** A title, a file or a line. */
  where: string;
  /** What it leaves behind. */
  redirects?: Redirects;
}

export type Entry = Page | Skip;
