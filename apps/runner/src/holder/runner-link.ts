import { EventEmitter, once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import type { Message } from '#contracts/board/v1/round';
import type { CallToolRequest, CallToolResponse } from '#contracts/gateway/v1/tool';
import {
  onLines,
  type JobSpec,
  type Request,
  sendLine,
  type Step,
  type StepResult,
  type ToHolder,
} from '../holder-protocol.js';

/** If nobody has connected by then, the runner that started this holder has died. */
const ORPHAN_MS = 60_000;

interface Events {
  spec: [JobSpec | undefined];
  stop: [];
  messages: [Message[]];
}

/** The holder's end of the socket. Runners may come and go; tool calls wait for the next. */
export class RunnerLink extends EventEmitter<Events> {
  private runner?: Socket;
  private lastCall = 0;
  private readonly calls = new Map<number, { request: Request; resolve(result: unknown): void }>();

  /** Resolves to nothing if the runner leaves without giving this holder a job. */
  async awaitJob(path: string): Promise<JobSpec | undefined> {
    const server = createServer((socket) => {
      socket.on('close', () => socket === this.runner && this.emit('spec', undefined));
      onLines<ToHolder>(socket, (message) => this.receive(message, socket));
    });
    // The socket is renamed into place, since the runner dials as soon as it appears.
    await once(server.listen(`${path}.new`), 'listening');
    renameSync(`${path}.new`, path);
    setTimeout(() => this.runner ?? this.emit('spec', undefined), ORPHAN_MS);
    const [spec] = (await once(this, 'spec')) as Events['spec'];
    // This removes only an unused socket: the runner moves that of a holder to which it gives a job.
    rmSync(path, { force: true });
    return spec;
  }

  readonly changed = (): void => {
    // A runner that is not reading needs only one pending notice.
    if (this.runner?.writableLength === 0) sendLine(this.runner, { type: 'changed' });
  };

  get isAttached(): boolean {
    return this.runner?.writable ?? false;
  }

  call(call: CallToolRequest): Promise<CallToolResponse> {
    return this.ask({ type: 'call', call }) as Promise<CallToolResponse>;
  }

  step(step: Step): Promise<StepResult> {
    return this.ask({ type: 'step', step }) as Promise<StepResult>;
  }

  private ask(request: Request): Promise<unknown> {
    const id = ++this.lastCall;
    if (this.runner) sendLine(this.runner, { ...request, id });
    return new Promise((resolve) => this.calls.set(id, { request, resolve }));
  }

  private receive(message: ToHolder, socket: Socket): void {
    switch (message.type) {
      case 'attach':
        if (socket === this.runner) break;
        this.runner = socket;
        this.changed();
        for (const [id, { request }] of this.calls) sendLine(socket, { ...request, id });
        break;
      case 'start':
        this.emit('spec', message.spec);
        break;
      // These may arrive in the same chunk as the spec, before the job listens for them.
      case 'stop':
        setImmediate(() => this.emit('stop'));
        break;
      case 'messages':
        setImmediate(() => this.emit('messages', message.messages));
        break;
      case 'result':
        this.calls.get(message.id)?.resolve(message.result);
        this.calls.delete(message.id);
    }
  }
}
