export const numberIn = (value: unknown) => (typeof value === 'number' ? value : undefined);
export const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined);
