/** Returns why its part cannot take work now, or nothing if it can. */
type Check = () => Promise<string | undefined> | string | undefined;

const checks = new Set<Check>();

/** Makes the readiness of this process depend on a check. Returns a function that ends that. */
export function requireForReadiness(check: Check): () => void {
  checks.add(check);
  return () => void checks.delete(check);
}

/** Why this process cannot take work now, each cause once. */
export async function whyUnready(): Promise<string[]> {
  const causes = await Promise.all([...checks].map(async (check) => check()));
  return [...new Set(causes.filter((cause) => cause !== undefined))];
}
