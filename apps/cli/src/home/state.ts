import { HOME, HomeFile } from './files.js';
import { isAlive, type ProcessIdentity } from './process-identity.js';

export interface ProcessState {
  /** Has several names if several services share the process. */
  names: string[];
  identity?: ProcessIdentity;
  ready: boolean;
  /** Why the process last exited or failed to start. */
  problem?: string;
}

/** What `up` tells the other commands, and the next `up`. It holds no secret. */
export interface State {
  supervisor: ProcessIdentity;
  phase: 'starting' | 'running' | 'stopping';
  url: string;
  grpc: string;
  /** The gateway's internal address. */
  gateway: string;
  processes: ProcessState[];
}

export const stateFile = new HomeFile<State>('run', 'state.json');

/** Returns undefined unless the `up` that wrote the file is still running. */
export function liveState(): State | undefined {
  const state = stateFile.read();
  return state && isAlive(state.supervisor) ? state : undefined;
}

export function notRunning(): Error {
  return new Error(`Yardmaster is not running in ${HOME}; start it with \`yardmaster up\`.`);
}
