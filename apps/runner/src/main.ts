export { type AgentAtWork, attachToAgent, listAgentsAtWork, stopAgents } from './agents-at-work.js';
export { type Diagnosis, diagnoseRunner } from './diagnosis.js';
export { installAgent } from './programs/installer.js';
export { type Runner, type RunnerOptions, startRunner } from './runner.js';
export { listAgentPrograms, logIn, logOut } from './sign-ins/logins.js';
