import { Bus } from '#bus';
import * as api from '#contracts/board/v1/event';
import type { Caller } from '#identity';
import { Mailbox } from '#loop';
import { pageToken, readPage } from '#paging';
import { Allow, type Handlers, Serves } from '#service';
import { BoardService, changesChannel } from '../reconcile/board.service.js';
import { BoardSettings } from '../settings.js';
import { checkTypes, EVENT_TYPES } from '../storage/event-types.js';
import { EventLogService } from './event-log.service.js';

/** All that a stream holds for its reader, however far behind that is. */
const BATCH = 100;

@Serves(api.EventServiceDefinition)
export class EventController implements Handlers<typeof api.EventServiceDefinition> {
  /** For a change whose replica was killed between its commit and its announcement. */
  private readonly backstopMs: number;

  constructor(
    private readonly log: EventLogService,
    private readonly board: BoardService,
    private readonly bus: Bus,
    settings: BoardSettings,
  ) {
    this.backstopMs = settings.EVENT_SWEEP_MS;
  }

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
    // Once is enough, so nothing piles up while the reader is slow.
    const wake = () => {
      if (!woken) wakeUps.put();
      woken = true;
    };
    const stopListening = await this.bus.listen(changesChannel(project), wake);
    const backstop = setInterval(wake, this.backstopMs);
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
