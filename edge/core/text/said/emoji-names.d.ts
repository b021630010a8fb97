declare module 'emoji-short-name' {
  const names: Record<string, string | undefined>;
  export default names;
}
