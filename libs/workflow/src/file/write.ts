import { Document, isScalar, visit } from 'yaml';
import { type Workflow, workflowSchema } from '../model/workflow.js';
import { FILE_FORMAT } from './read.js';

/** A workflow as a person would write it: defaults left out, short lists on one line. */
export function writeWorkflowFile(workflow: Workflow, basedOn?: string): string {
  const ordered = workflowSchema.parse(workflow);
  const document = new Document(
    { format: FILE_FORMAT, basedOn, ...ordered },
    (_, value: unknown) => (isDefault(value) ? undefined : value),
    { aliasDuplicateObjects: false },
  );
  visit(document, {
    Scalar(_, scalar) {
      // As a block, a text that begins with blank space would not read back the same.
      if (/^\s/.test(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
    },
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  return document.toString({
    lineWidth: 0,
    flowCollectionPadding: false,
    doubleQuotedAsJSON: true,
  });
}

function isDefault(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return value === false || value === '';
  return Object.values(value).every((each) => each === undefined);
}
