// `#language-table`, which build/language-table.ts writes to dist.

export const LANGUAGES: readonly string[];

/** A function, so that the engine keeps no copy of the rows until they are needed. */
export function table(): readonly string[];
