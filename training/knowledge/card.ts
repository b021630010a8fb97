import type { PackManifest } from '../../edge/core/knowledge/manifest.ts';

/** The README of a pack. */
export function packCard(manifest: PackManifest, withText: boolean): string {
  const { encoder, dimensions, sources, terms, tables, urlPrefix, names, onlyTerms } = manifest;
  const facts = [
    `Sources: ${sources.join(', ') || 'not stated'}${onlyTerms ? ', less their articles on people, places and works' : ''}.`,
    `Text: ${withText ? 'each title and the start of each lead' : 'titles only; the leads are not stored'}.`,
    'Index: the stems of each title and lead, with their frequencies, for Okapi BM25.',
    `Names: ${names.toLocaleString('en')}, from the titles, the leads and any redirects.`,
    encoder
      ? `Vectors: ${dimensions} int8 values an outline, from ${encoder} on the title and the start of the lead.`
      : 'Vectors: none, so no model can use this pack.',
    ...(urlPrefix ? [`Links: an outline's page is its title after <${urlPrefix}>.`] : []),
  ];
  return `# Knowledge pack

${tables.outlines.records.toLocaleString('en')} outlines that Knowing retrieves from, built by \`npm run index\`.

${facts.map((fact) => `- ${fact}`).join('\n')}

## Terms

${terms}
`;
}
