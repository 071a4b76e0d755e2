export const numberIn = (value: unknown) => (typeof value === 'number' ? value : undefined);

/** The router has already read `q=404` as a number. */
export const textIn = (value: unknown) =>
  ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
