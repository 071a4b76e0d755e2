type Claims = Record<string, unknown>;

/** Tries `claim` as a literal name first, as a URL holds dots, and then as a dotted path. */
export function groupsIn(claims: Claims, claim: string): string[] | undefined {
  const value =
    claims[claim] ??
    claim
      .split('.')
      .reduce<unknown>((inner, name) => (inner as Claims | undefined)?.[name], claims);
  if (value === undefined) return undefined;
  return [value].flat().filter((group) => typeof group === 'string');
}

export function nameIn({ name, preferred_username, email }: Claims): string | undefined {
  return [name, preferred_username, email]
    .filter((each) => typeof each === 'string')
    .find((each) => each.trim());
}

/** The domain of a verified e-mail address, in lower case. */
export function domainIn({ iss, email, email_verified: verified, hd }: Claims): string | undefined {
  // Some providers send the string "true" instead of a boolean.
  if (typeof email !== 'string' || (verified !== true && verified !== 'true')) return undefined;
  // A private Google account can have a verified work address, and outlives the job. It has no `hd`.
  if (iss === 'https://accounts.google.com' && !hd) return undefined;
  return /@([^@]+)$/.exec(email)?.[1]?.toLowerCase();
}
