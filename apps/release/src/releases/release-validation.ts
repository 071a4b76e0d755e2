import { Delivery, type UpdateDeliveryRequest } from '#contracts/release/v1/release';
import { checkVersion, Refusal } from '#refusal';
import { tagSchema } from '#workflow';

const LONGEST_SOAK_SECONDS = 7 * 24 * 3600;
const LONGEST_COMMAND = 4000;
const MOST_TAGS = 20;
export const LONGEST_REASON = 4000;

const CHOICES = {
  cadence: ['merge', 'batch'],
  method: ['none', 'forge', 'command'],
  judge: ['agent', 'person'],
};

const invalid = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'INVALID', sentence);

export function updatedDelivery(before: Delivery, request: UpdateDeliveryRequest): Delivery {
  checkVersion(request.version, before.version, `The delivery of ${request.project}`);
  const given = Delivery.create(request.delivery);
  const camel = (path: string) => path.replace(/_(.)/g, (_, next: string) => next.toUpperCase());
  const fields = (request.updateMask ?? []).map(camel) as (keyof Delivery)[];
  if (fields.length === 0 || !fields.every((field) => Object.hasOwn(given, field))) {
    throw invalid('Name the settings to change in the update mask, as the fields of a Delivery.');
  }
  const after = { ...before, ...Object.fromEntries(fields.map((field) => [field, given[field]])) };

  for (const name of ['cadence', 'method', 'judge'] as const) {
    if (CHOICES[name].includes(after[name])) continue;
    throw invalid(`There is no ${name} "${after[name]}"; choose ${CHOICES[name].join(' or ')}.`);
  }
  for (const name of ['deployCommand', 'smokeCommand', 'rollbackCommand'] as const) {
    after[name] = after[name].replaceAll('\r\n', '\n').trim();
    if (after[name].length <= LONGEST_COMMAND) continue;
    throw invalid(`A command has at most ${LONGEST_COMMAND} characters; put it in a script.`);
  }
  if (after.method === 'command' && !after.deployCommand) {
    throw invalid('Delivery by a command needs a deploy command; give one.');
  }
  if (after.soakSeconds > LONGEST_SOAK_SECONDS) {
    throw invalid('A soak lasts at most a week; choose a shorter one.');
  }
  return { ...after, tags: readTags(after.tags), version: before.version + 1 };
}

function readTags(given: string[]): string[] {
  const tags = [...new Set(given.map((tag) => tag.trim().toLowerCase()))];
  if (tags.length > MOST_TAGS) throw invalid(`There can be at most ${MOST_TAGS} tags; drop some.`);
  const wrong = tags.find((tag) => !tagSchema.safeParse(tag).success);
  if (wrong === undefined) return tags;
  throw invalid(`"${wrong}" is no tag; use up to 64 letters, digits and ._:=/- with no spaces.`);
}

export function readVersion(given: string): string {
  if (/^(?=.*\d)[a-z0-9][\w.+-]{0,49}$/i.test(given)) return given;
  throw invalid(
    `"${given}" is no version; use up to 50 letters, digits and ._+- with a number, as in v1.4.0.`,
  );
}

export const versionAfter = (version = 'v0') =>
  version.replace(/\d+(?=\D*$)/, (last) => String(BigInt(last) + 1n).padStart(last.length, '0'));

export function readReason(given: string): string {
  if (given.length <= LONGEST_REASON) return given.trim();
  throw invalid(`A reason has at most ${LONGEST_REASON} characters; shorten it.`);
}
