import { z } from 'zod';
import { homeFolder, type ServiceName } from '#installation';
import { ageLimit, type Environment, period, platformSchema, setting, settingsOf } from '#settings';

export const schema = platformSchema.extend({
  PUBLIC_URL: setting(z.url().optional(), 'The address in links to the board'),
  RELEASE_POLL_MS: period(
    30_000,
    'How often a repository is looked at for outside changes: one `git ls-remote` per project with a draft or open pull request',
  ),
  RELEASE_INSTALL_POLL_MS: period(
    5 * 60_000,
    'How often the base branch of an idle project with an install command is looked at, to install ahead of the next card',
  ),
  RELEASE_RETRY_MS: period(
    5000,
    "The pause before a refused push or an unreadable repository is tried again, and a check's first pause",
  ),
  RELEASE_CHECKS_GRACE_MS: period(30_000, "How long a forge is given to start a head's checks"),
  RELEASE_CHECKS_DEADLINE_MS: period(
    45 * 60_000,
    "How long an expected check may take to appear, and a forge's check or merge may hold up the train",
  ),
  MIRROR_DAYS: ageLimit(90, 'How long the mirror keeps commits that no branch holds'),
});

export class ReleaseSettings extends settingsOf(schema) {
  readonly home: string;

  constructor(service: ServiceName, environment: Environment) {
    super(service, environment);
    this.home = homeFolder(environment.env);
  }
}
