import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { type Checked, checkWorkflow, parseWorkflow } from '../checker/index.js';
import type { Problem } from '../model/workflow.js';
import { normalizeSpelling } from './spelling.js';
import { structureProblem } from './structure.js';

export const WORKFLOW_FILE_LIMIT = 1_000_000;
export const FILE_FORMAT = 1;

export interface WorkflowFile {
  /** The file's shape has been checked, and nothing else. */
  parsed: Checked;
  /** The project and version from which the file was exported, as `KEY@7`. */
  basedOn?: string;
  /** Adds to each problem the line that it is about. */
  locate(problems: Problem[]): Problem[];
}

export function openWorkflowFile(text: string): WorkflowFile {
  const refused = (message: string, line?: number, path: Problem['path'] = []): WorkflowFile => ({
    parsed: { problems: [{ path, line, message }] },
    locate: (problems) => problems,
  });
  const bytes = new TextEncoder().encode(text).length;
  if (bytes > WORKFLOW_FILE_LIMIT) {
    return refused(`A workflow file holds at most 1 MB, and this one has ${bytes} bytes.`);
  }

  const lineCounter = new LineCounter();
  // The parser's own search for repeated keys takes quadratic time, and misses other spellings.
  const options = { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false };
  const document = parseDocument(text, options);
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error) return refused(`This is not YAML: ${error.message}.`, lineAt(error.pos[0]));
  if (!isMap(document.contents)) return refused('A workflow file needs the key "columns".', 1);
  const problem = structureProblem(document);
  if (problem) return refused(problem.message, lineAt(problem.offset));

  normalizeSpelling(document);
  const locate = (problems: Problem[]) =>
    problems.map((problem) => ({ line: lineAt(offsetOf(document, problem.path)), ...problem }));
  let value: Record<string, unknown>;
  try {
    value = document.toJS() as typeof value;
  } catch (cause) {
    return refused(`The aliases cannot be expanded (${(cause as Error).message}); write them out.`);
  }

  const { format = FILE_FORMAT, basedOn, ...workflow } = value;
  if (Number(format) !== FILE_FORMAT) {
    const message = `This version of Yardmaster reads workflow files of format ${FILE_FORMAT} only.`;
    return refused(message, lineAt(offsetOf(document, ['format'])), ['format']);
  }
  const base = typeof basedOn === 'string' ? basedOn.toUpperCase() : '';
  if (basedOn !== undefined && !/^[A-Z]+@\d+$/.test(base)) {
    const message = 'basedOn names a project and a version, as in SHOP@7; restore or remove it.';
    return refused(message, lineAt(offsetOf(document, ['basedOn'])), ['basedOn']);
  }
  return { parsed: parseWorkflow(workflow), basedOn: base || undefined, locate };
}

/** Reads and checks a file by itself, with no project's cards or earlier workflow in view. */
export function readWorkflowFile(text: string): Checked {
  const file = openWorkflowFile(text);
  const checked = 'workflow' in file.parsed ? checkWorkflow(file.parsed.workflow) : file.parsed;
  return 'workflow' in checked ? checked : { problems: file.locate(checked.problems) };
}

/** The offset of the deepest part of the path that exists in the file. */
function offsetOf(document: Document, path: Problem['path']): number {
  for (let depth = path.length; depth > 0; depth--) {
    const parent = document.getIn(path.slice(0, depth - 1), true);
    const pair = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path[depth - 1])
      : undefined;
    const node = pair?.key ?? document.getIn(path.slice(0, depth), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}
