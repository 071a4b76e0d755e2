import { Failure, sentenceAt } from '../failure.js';
import { readConfig } from '../format/config.js';
import { Reader } from '../format/reader.js';
import { readScenario } from '../format/scenario.js';
import type { Result } from '../result.js';
import { findRecordingTools } from '../tools.js';
import { App } from './app.js';
import { Secrets } from './secrets.js';

interface Options {
  file: string;
  out: string;
  port: string | undefined;
  freshApp: boolean;
  secretNames: string[];
  stopped: AbortSignal;
  log: (line: string) => void;
}

/** One recording in the working folder, from reading its files to stopping its app. */
export async function record(options: Options): Promise<Result> {
  const { file, out, stopped } = options;
  const reader = new Reader('.');
  const secrets = new Secrets(process.env);
  const app = new App(stopped);
  const log = (line: string) => options.log(secrets.mask(line));
  const result: Result = {
    status: 'passed',
    warnings: secrets.addNamed(options.secretNames),
    durationMs: 0,
    otherFormats: [],
    screenshots: [],
  };
  try {
    const config = readConfig(reader, options.port);
    const scenario = readScenario(reader, config, file);
    secrets.addTyped(scenario.steps);
    result.name = secrets.mask(scenario.name);
    const tools = findRecordingTools();
    if ('problem' in tools) throw new Failure('broken', tools.problem);

    log(`Waiting for the app at ${scenario.baseUrl}`);
    await app.start(config, scenario.baseUrl, options.freshApp);
    // Playwright takes a second to load, which bad input need not wait for.
    const { recordVideo } = await import('./record-video.js');
    const playback = { scenario, render: config.render, secrets, stopped };
    await recordVideo(playback, { tools, out }, result, (step) =>
      log(sentenceAt(step.place, step.action)),
    );
  } catch (error) {
    const { status, message, place } = failureOf(error as Error, stopped);
    result.status = status;
    result.cause = secrets.mask(message).replace(/\s+/g, ' ');
    result.file = place?.file;
    result.step = place?.step;
    result.appLog = app.endOfLog(secrets);
  } finally {
    await app.stop();
  }
  result.warnings.push(...[...reader.warnings].map((warning) => secrets.mask(warning)));
  return result;
}

function failureOf(error: Error, stopped: AbortSignal): Failure {
  if (stopped.aborted) return new Failure('broken', 'The recording was stopped before its end.');
  if (error instanceof Failure) return error;
  return new Failure(
    'broken',
    `The recording failed (${error.message.split('\n')[0]}); try again.`,
  );
}
