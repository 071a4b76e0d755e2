// Nothing here loads Playwright: only the script that `recorderCommand` starts does.
export { type Recording, recorderCommand } from './command.js';
export { CONFIG_FILE } from './format/config.js';
export { scenarioAmong, SCENARIOS_FOLDER } from './format/scenario.js';
export { validateDemo } from './format/validate.js';
export { EXIT_CODES, readResult, RESULT_FILE, type Result } from './result.js';
export { findRecordingTools, type RecordingTools } from './tools.js';
