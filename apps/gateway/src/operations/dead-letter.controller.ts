import * as api from '#contracts/gateway/v1/set_aside';
import { SERVICE_NAMES } from '#installation';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, deadLettersOf, deadLetterSortKey, type Handlers, Peers, Serves } from '#service';

/** The deadline is short, so that a service that is down does not hide the others' events. */
const DEADLINE_MS = 3000;

/** Lists and retries the dead letters of all services. The API calls them set-aside events. */
@Serves(api.SetAsideServiceDefinition)
export class DeadLetterController implements Handlers<api.SetAsideServiceDefinition> {
  constructor(private readonly peers: Peers) {}

  @Allow({ person: 'admin' })
  async listSetAsideEvents(request: api.ListSetAsideEventsRequest) {
    const page = readPage(request);
    const first = SERVICE_NAMES.findIndex((name) => page.after?.startsWith(`${name} `) ?? true);
    if (first < 0) {
      const sentence = 'The page token is not one that this list returned; start again without it.';
      throw new Refusal('INVALID_ARGUMENT', 'PAGE_TOKEN', sentence);
    }
    const pages = await Promise.all(
      SERVICE_NAMES.slice(first).map((service, index) => {
        const own = { pageSize: page.size, pageToken: index === 0 ? request.pageToken : '' };
        const noAnswer: api.ListSetAsideEventsResponse = {
          events: [],
          nextPageToken: '',
          unreachable: [service],
        };
        return this.peers
          .client(deadLettersOf(service))
          .listSetAsideEvents(own, { deadlineMs: DEADLINE_MS })
          .catch(() => noAnswer);
      }),
    );
    const all = pages.flatMap(({ events }) => events);
    const { items, nextPageToken } = pageOf(all, page, deadLetterSortKey);
    return {
      events: items,
      // One service may fill the page exactly, and have more.
      nextPageToken: nextPageToken || pages.map((each) => each.nextPageToken).join(''),
      unreachable: pages.flatMap(({ unreachable }) => unreachable),
    };
  }

  @Allow({ person: 'admin' })
  async retrySetAsideEvent(request: api.RetrySetAsideEventRequest) {
    const service = SERVICE_NAMES.find((name) => name === request.service);
    if (!service) {
      const sentence = `There is no service "${request.service}"; use one of ${SERVICE_NAMES.join(', ')}.`;
      throw new Refusal('NOT_FOUND', 'NO_SERVICE', sentence);
    }
    await this.peers.client(deadLettersOf(service)).retrySetAsideEvent(request);
  }
}
