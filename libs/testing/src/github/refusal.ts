/** An answer of GitHub's that is not a success. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors?: object[],
  ) {
    super(message);
  }
}

export const invalid = (resource: string, message: string) =>
  new Refused(422, 'Validation Failed', [{ resource, code: 'custom', message }]);

export function found<T>(thing: T | undefined): T {
  if (!thing) throw new Refused(404, 'Not Found');
  return thing;
}
