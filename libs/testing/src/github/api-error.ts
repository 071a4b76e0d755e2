/** An error response of GitHub's API. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors?: object[],
  ) {
    super(message);
  }
}

export const invalid = (resource: string, message: string) =>
  new ApiError(422, 'Validation Failed', [{ resource, code: 'custom', message }]);

/** Answers 404 unless the thing exists. */
export function found<T>(thing: T | undefined | false): T {
  if (!thing) throw new ApiError(404, 'Not Found');
  return thing;
}
