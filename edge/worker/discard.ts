/** Frees a file at once. Both runtimes keep their own copy of it, and the collector may come too late. */
export const discard = ({ buffer }: Uint8Array): void => void (buffer as ArrayBuffer).transfer(0);
