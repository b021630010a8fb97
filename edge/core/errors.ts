export type ErrorCode =
  /** A text or an option is not acceptable. */
  | 'invalid_field'
  | 'unknown_model'
  /** The pinned version is not the one that is served. */
  | 'unknown_version'
  /** A file of a model or a pack is missing, damaged or of a newer format. The next call tries again. */
  | 'artifact_unavailable';

/** A failure that the caller or the owner can cure. The message names the cause and the cure. */
export class KnowingError extends Error {
  override readonly name = 'KnowingError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
