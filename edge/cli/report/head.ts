import { html, raw } from 'hono/html';

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2433; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0; overflow-wrap: anywhere } h2 { font-size: 1.15rem; margin: 1.75rem 0 .25rem }
h1 + p, figure p { color: #566074; margin-top: .25rem } ul { padding-left: 1.2rem; margin: .4rem 0 }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .35rem .75rem .35rem 0; border-bottom: 1px solid #dde1e8 }
.text { white-space: pre-wrap; overflow-wrap: anywhere }`;

/** The start of a report, which loads nothing from elsewhere. */
export const pageHead = (
  title: string,
  headline: string,
  style: string,
): ReturnType<typeof html> => html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${title}</title>
<style>${raw(STYLE)}${raw(style)}</style>
<h1>${title}</h1>
<p>${headline}</p>`;
