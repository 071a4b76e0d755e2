import { Refusal } from '#refusal';

export const MOST_WEBHOOKS = 20;
const LONGEST_URL = 2000;

export const invalid = (sentence: string) => new Refusal('INVALID_ARGUMENT', 'WEBHOOK', sentence);

export function readUrl(given: string): string {
  const url = URL.parse(given);
  if (!url || !['https:', 'http:'].includes(url.protocol) || url.href.length > LONGEST_URL) {
    throw invalid(
      `That is no address for a webhook; give an https:// or http:// URL of at most ${LONGEST_URL} characters.`,
    );
  }
  if (url.username || url.password) {
    throw invalid("A webhook's URL cannot hold a login; have the receiver verify the signature.");
  }
  return url.href;
}

export function noSuchWebhook(project: string, id: string): Refusal {
  const sentence = `${project} has no webhook "${id.slice(0, 100)}"; it may have been removed.`;
  return new Refusal('NOT_FOUND', 'NO_WEBHOOK', sentence);
}
