import { DefaultNamingStrategy } from 'typeorm';
import { snakeCase } from '#names';

/** Columns are in snake case, so that hand-written SQL needs no quotes. */
export class SnakeCaseNaming extends DefaultNamingStrategy {
  override columnName(property: string, customName: string | undefined): string {
    return customName ?? snakeCase(property);
  }
}
