import { Controller, Inject, Module } from '@nestjs/common';
import { Consumes, Inbox, Outbox, topics } from '#bus';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { Database } from '#database';
import { Allow, Peers, Serves, startService } from '#service';

/** One replica of a small service, which notes what it is given. Work on SLOW waits for `gate`. */
export function sampleService(migrations = []) {
  const sample = {
    calls: [],
    events: [],
    gate: Promise.resolve(),
    database: undefined,
    /** Calls this service's replicas as another service would. */
    peer: undefined,
    start(env) {
      return startService(
        { name: 'fleet', modules: [SampleModule], entities: [], migrations },
        env,
      );
    },
  };

  const { appendTranscript, readTranscript } = TranscriptServiceDefinition.methods;

  @Serves({ ...TranscriptServiceDefinition, methods: { appendTranscript, readTranscript } })
  class Transcripts {
    constructor(
      @Inject(Database) database,
      @Inject(Peers) peers,
      @Inject(Outbox) private outbox,
    ) {
      Object.assign(sample, { database, peer: peers.client(TranscriptServiceDefinition) });
    }

    @Allow({ service: true })
    async appendTranscript({ attempt }) {
      sample.calls.push(attempt);
      if (attempt === 'SLOW') await sample.gate;
      const project = topics.project.type.create({ key: attempt });
      await sample.database.transaction((tx) =>
        this.outbox.put(tx, topics.project, project, { live: false }),
      );
    }

    @Allow({ service: true })
    async *readTranscript(_request, _caller, signal) {
      yield { events: [], cursor: '' };
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
    }
  }

  @Controller()
  class Projects {
    constructor(@Inject(Inbox) private inbox) {}

    @Consumes(topics.project)
    async onProject(event) {
      sample.events.push(event.key);
      if (event.key === 'SLOW_EVENT') await sample.gate;
      await this.inbox.apply(event, async () => undefined);
    }
  }

  @Module({ controllers: [Transcripts, Projects] })
  class SampleModule {}

  return sample;
}

/** Holds a sample's slow work, until the function that it returns is called. */
export function hold(sample) {
  let release;
  sample.gate = new Promise((resolve) => (release = resolve));
  return release;
}
