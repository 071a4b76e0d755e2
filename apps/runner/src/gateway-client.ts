import pRetry from 'p-retry';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { RoundServiceDefinition } from '#contracts/board/v1/round';
import { DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { RunnerServiceDefinition } from '#contracts/dispatcher/v1/runner';
import { FleetServiceDefinition } from '#contracts/fleet/v1/fleet';
import { SecretServiceDefinition } from '#contracts/fleet/v1/secret';
import { TranscriptServiceDefinition } from '#contracts/fleet/v1/transcript';
import { ToolServiceDefinition } from '#contracts/gateway/v1/tool';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Refusal } from '#refusal';
import { Connection, waitOutRateLimit, type Trust } from '#rpc';

export type Gateway = ReturnType<typeof openGateway>;

export type Server = Trust & { url: string; silenceMs?: number };

export function openGateway({ url, silenceMs, ...trust }: Server, credential?: string) {
  const connection = new Connection(url, {
    peer: `Yardmaster at ${url}`,
    token: credential,
    trust,
    silenceMs,
  });
  return {
    dispatcher: connection.client(RunnerServiceDefinition),
    fleet: connection.client(FleetServiceDefinition),
    secrets: connection.client(SecretServiceDefinition),
    transcripts: connection.client(TranscriptServiceDefinition),
    repositories: connection.client(RepositoryServiceDefinition),
    forges: connection.client(ForgeServiceDefinition),
    demos: connection.client(DemoServiceDefinition),
    projects: connection.client(ProjectServiceDefinition),
    rounds: connection.client(RoundServiceDefinition),
    tools: connection.client(ToolServiceDefinition),
    close: () => connection.close(),
  };
}

/** Retries a call with backoff for as long as the server is unreachable or asks for a pause. */
export function retryUntilReachable<T>(
  signal: AbortSignal | undefined,
  call: () => Promise<T>,
  isTransient = (refusal: Refusal) => refusal.retryable,
): Promise<T> {
  return pRetry(call, {
    signal,
    retries: Infinity,
    minTimeout: 100,
    maxTimeout: 3000,
    randomize: true,
    onFailedAttempt: ({ error }) => waitOutRateLimit(error, signal),
    shouldRetry: ({ error }) => error instanceof Refusal && isTransient(error),
  });
}
