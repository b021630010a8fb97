/** One request's part of a {@link Capacity}. */
export interface Lease {
  /**
   * Takes `amount` more, if there is room. Large requests may fill only half of the whole, so that they never lock
   * small ones out; a request that is alone always has room.
   */
  grow(amount: number, large: boolean): boolean;
  release(): void;
}

/** A bound on something that requests hold while they run, such as work or bytes. */
export interface Capacity {
  used(): number;
  lease(): Lease;
}

/** `maxAgeMs` is for hosts that can stop a request without running its `finally`: an older lease counts no more. */
export function createCapacity(total: number, maxAgeMs = Infinity): Capacity {
  const holders = new Set<{ amount: number; since: number }>();

  function used(): number {
    const oldest = Date.now() - maxAgeMs;
    let sum = 0;
    for (const holder of holders) {
      if (holder.since < oldest) holders.delete(holder);
      else sum += holder.amount;
    }
    return sum;
  }

  function lease(): Lease {
    const holder = { amount: 0, since: Date.now() };
    holders.add(holder);
    return {
      grow(amount, large) {
        const before = used();
        if (before > holder.amount && before + amount > (large ? total / 2 : total)) return false;
        holder.amount += amount;
        return true;
      },
      release: () => void holders.delete(holder),
    };
  }

  return { used, lease };
}
