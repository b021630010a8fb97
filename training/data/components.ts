/** For each link between two keys, a name that it shares with exactly the links that it is connected to. */
export function componentsOf(links: readonly (readonly [string, string])[]): string[] {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    let root = key;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) {
      const grandparent = parents.get(parent) ?? parent;
      parents.set(root, grandparent);
      root = grandparent;
    }
    return root;
  };
  for (const link of links) {
    const [a, b] = link.map(rootOf);
    if (a !== b) parents.set(b, a);
  }
  return links.map(([key]) => rootOf(key));
}
