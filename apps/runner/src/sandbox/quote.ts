/** One word for a shell, whatever it holds. */
export const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
