import { createHmac, randomUUID } from 'node:crypto';

interface Delivery {
  headers: Record<string, string>;
  body: string;
  status?: number;
}

/** Signs and sends a repository's events. As on GitHub, one that is missed is not sent again. */
export class Webhooks {
  readonly deliveries: Delivery[] = [];
  private hook?: { url?: string; secret: string };

  constructor(private readonly repository: () => object) {}

  /** Without a URL, deliveries are only recorded. */
  subscribe(hook: { url?: string; secret: string }) {
    this.hook = hook;
    this.send('ping', { zen: 'Keep it simple.' });
  }

  unsubscribe() {
    this.hook = undefined;
  }

  send(event: string, payload: object) {
    if (!this.hook) return;
    const body = JSON.stringify({ ...payload, repository: this.repository() });
    const headers = {
      'content-type': 'application/json',
      'x-github-event': event,
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': `sha256=${createHmac('sha256', this.hook.secret).update(body).digest('hex')}`,
    };
    const delivery: Delivery = { headers, body };
    this.deliveries.push(delivery);
    if (!this.hook.url) return;
    fetch(this.hook.url, {
      method: 'POST',
      headers,
      body,
      signal: AbortSignal.timeout(10_000),
    }).then(
      ({ status }) => (delivery.status = status),
      () => (delivery.status = 0),
    );
  }
}
