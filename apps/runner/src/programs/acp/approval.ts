import type { ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Round } from '../program.js';

/** Whether the agent may make this call. Unless it must ask first, the sandbox is what limits it. */
export async function approve(call: ToolCallUpdate, round: Round, signal: AbortSignal) {
  if (!round.askFirst || readsOwnFiles(call, round) || isOurs(call, round)) return true;
  const request = { kind: 'approval', text: describe(call), options: [] };
  return (await round.requests.ask(request, signal))?.allowed === true;
}

/** Without a sandbox, a read outside the checkout could reach the runner's credential. */
function readsOwnFiles({ kind, locations }: ToolCallUpdate, { confinement }: Round): boolean {
  if (kind !== 'read' && kind !== 'search') return kind === 'think';
  const checkout = `${realpathSync(confinement.folder)}/`;
  const onRunner = (path: string) =>
    resolve(checkout, relative(confinement.cwd, resolve(confinement.cwd, path)));
  const isInside = (path: string) =>
    existsSync(path) && `${realpathSync(path)}/`.startsWith(checkout);
  return !!locations?.length && locations.every(({ path }) => isInside(onRunner(path)));
}

/** Whether a call is to a board tool. Programs name MCP tools differently, and a command may have any title. */
function isOurs(call: ToolCallUpdate, { tools }: Round): boolean {
  const names = tools
    .list()
    .flatMap(({ name }) => [
      `mcp__yardmaster__${name}`,
      `mcp.yardmaster.${name}`,
      `yardmaster_${name}`,
      `yardmaster: ${name}`,
      `${name} (yardmaster MCP Server)`,
    ]);
  return names.includes(call.name ?? call.title ?? '') && !commandOf(call) && call.kind !== 'edit';
}

function commandOf({ rawInput }: ToolCallUpdate): string | undefined {
  const { command, cmd } = (rawInput ?? {}) as Record<string, string | string[] | undefined>;
  const given = command ?? cmd;
  return Array.isArray(given) ? given.join(' ') : given;
}

/** Describes what the call will do, rather than quoting the agent's own account of it. */
function describe(call: ToolCallUpdate): string {
  const title = call.title ?? 'Use a tool';
  if (call.kind === 'execute' && commandOf(call)) return String(commandOf(call));
  const signed = (sign: string, text?: string | null) =>
    text ? [text.replace(/\n$/, '').replace(/^/gm, sign)] : [];
  const edits = (call.content ?? []).flatMap((part) =>
    part.type === 'diff'
      ? [part.path, ...signed('- ', part.oldText), ...signed('+ ', part.newText)]
      : [],
  );
  if (edits.length > 0) return [title, ...edits].join('\n');
  return call.rawInput ? `${title}\n${JSON.stringify(call.rawInput, null, 2)}` : title;
}
