import { Bus } from '#bus';
import * as api from '#contracts/board/v1/event';
import type { Caller } from '#identity';
import { Mailbox } from '#loop';
import { pageToken, readPage } from '#paging';
import { Allow, type Handlers, Serves } from '#service';
import { BoardService, changesChannel } from '../reconcile/board.service.js';
import { invalid } from '../requests/refusals.js';
import { BoardSettings } from '../settings.js';
import { EVENT_TYPES } from '../storage/event-types.js';
import { EventLogService } from './event-log.service.js';

/** A stream buffers at most this many events, however far behind its reader is. */
const BATCH = 100;

@Serves(api.EventServiceDefinition)
export class EventController implements Handlers<typeof api.EventServiceDefinition> {
  constructor(
    private readonly log: EventLogService,
    private readonly board: BoardService,
    private readonly bus: Bus,
    private readonly settings: BoardSettings,
  ) {}

  @Allow({ person: 'viewer', key: 'viewer', service: true })
  async listEvents(request: api.ListEventsRequest): Promise<api.ListEventsResponse> {
    const { project, types } = request;
    const page = readPage(request);
    const after = await this.begin({ ...request, after: page.after ?? request.after });
    const { events, cursor, more } = await this.log.read(project, after, types, page.size);
    return { events, cursor, nextPageToken: more ? pageToken(cursor) : '' };
  }

  @Allow({ person: 'viewer', key: 'viewer', service: true })
  async *watchEvents(request: api.WatchEventsRequest, _: Caller, signal: AbortSignal) {
    const { project, types } = request;
    let after = await this.begin(request);
    const wakeUps = new Mailbox<void>(signal);
    let woken = false;
    // One pending wake-up is enough, so nothing piles up while the reader is slow.
    const wake = () => {
      if (!woken) wakeUps.put();
      woken = true;
    };
    const stopListening = await this.bus.listen(changesChannel(project), wake);
    // The poll finds a change whose replica was killed between its commit and its announcement.
    const backstop = setInterval(wake, this.settings.EVENT_SWEEP_MS);
    try {
      yield { event: undefined, cursor: after };
      wake();
      const signals = wakeUps[Symbol.asyncIterator]();
      while (!(await signals.next()).done) {
        woken = false;
        const { events, cursor, more } = await this.log.read(project, after, types, BATCH);
        for (const event of events) yield { event, cursor: event.cursor };
        after = cursor;
        if (more) wake();
      }
    } finally {
      clearInterval(backstop);
      stopListening();
    }
  }

  @Allow({ person: true, key: true })
  listEventTypes(): api.ListEventTypesResponse {
    const types = Object.entries(EVENT_TYPES).map(([name, description]) => ({ name, description }));
    return { types };
  }

  private async begin({ project, after, types }: api.WatchEventsRequest): Promise<string> {
    checkTypes(types);
    await this.board.project(project);
    return this.log.locate(project, after);
  }
}

function checkTypes(types: string[]): void {
  const unknown = types.find((type) => !Object.hasOwn(EVENT_TYPES, type));
  if (unknown === undefined) return;
  const known = Object.keys(EVENT_TYPES).join(', ');
  throw invalid(`There is no type of event "${unknown.slice(0, 100)}"; choose among: ${known}.`);
}
