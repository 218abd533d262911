/** A browser that blocks site data throws at the first touch. Nothing is then kept. */
export function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** What the page has kept as JSON under this name, if anything. */
export function recalled<T>(name: string): T | undefined {
  return (JSON.parse(storage()?.getItem(`vicinal-${name}`) ?? "null") as T | null) ?? undefined;
}

export function remember(name: string, value: unknown): void {
  storage()?.setItem(`vicinal-${name}`, JSON.stringify(value ?? null));
}
