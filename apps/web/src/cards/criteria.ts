/** Criteria are typed one to a line. A pasted list loses its bullets. */
export const criteriaOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.replace(/^\s*[-*]\s+/, '').trim())
    .filter(Boolean);
