/** What one request may hold, on every host. A text's own limit is `MAX_CHARACTERS`. */
export const MAX_PAIRS = 256;
export const MAX_DOCUMENTS = 1000;
export const MAX_TEXTS = 2000;
export const MAX_MATCHES = 100;
export const MAX_GLOSSARY_ENTRIES = 200;
export const MAX_GLOSSARY_CHARACTERS = 20_000;
export const MAX_BODY_BYTES = 2 * 1024 * 1024;
/** Of all its texts, normalised. No body holds more as it is sent. */
export const MAX_REQUEST_CHARACTERS = MAX_BODY_BYTES;

/** No limit on a request's tokens is lower: any one pair, and any query with one document, must fit. */
export const LEAST_TOKEN_LIMIT = 512;
