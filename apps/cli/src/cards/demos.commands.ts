import type { Command } from 'commander';
import { writeFile } from 'node:fs/promises';
import { type Demo, DemoServiceDefinition } from '#contracts/demo/v1/demo';
import { client } from '../api/client.js';
import { print, sentenceOf } from '../terminal/output.js';
import { table } from '../terminal/table.js';
import { indent, paragraphs, plainOutput, shortCommit } from '../terminal/text.js';

const hasVideo = ({ files }: Demo) => files.some(({ name }) => name === 'video');

export function addDemoListCommand(group: Command): void {
  group
    .command('demos <card>')
    .description("list a card's demo videos, the latest first")
    .option('--commit <sha>', 'only that of this commit')
    .option('--save <file>', 'write the latest video to this file, as MP4')
    .action(async (card: string, { commit = '', save }: { commit?: string; save?: string }) => {
      const all = await client(DemoServiceDefinition).listDemos({ card });
      const demos = all.demos.filter((demo) => demo.commit.startsWith(commit));
      if (save === undefined) return print(demos, demoTable);

      const demo = demos.find(hasVideo);
      if (!demo) {
        throw new Error(
          `${card} has no video${commit && ` of ${commit}`}; \`yardmaster card demos ${card}\` lists what it has, and why.`,
        );
      }
      await saveVideo(demo, save);
      print(
        demo,
        () =>
          `The video of ${shortCommit(demo.commit)}${demo.outdated ? ', an older commit,' : ''} is in ${save}.`,
      );
    });
}

/** Downloads the whole video first, so that a broken connection cannot damage an existing file. */
async function saveVideo({ card, id }: Demo, path: string): Promise<void> {
  const pieces = [];
  const request = { card, demo: id, file: 'video' };
  for await (const { data } of client(DemoServiceDefinition).readDemoFile(request))
    pieces.push(data);
  await writeFile(path, pieces).catch((cause: unknown) => {
    throw new Error(`The video cannot be written (${sentenceOf(cause)}); name another file.`, {
      cause,
    });
  });
}

function demoTable(demos: Demo[]): string {
  if (demos.length === 0) {
    return 'There is no demo; `yardmaster demo settings KEY` says whether the project records any.';
  }
  const rows = demos.map((demo) => [
    shortCommit(demo.commit),
    demo.createTime,
    demo.outdated ? `${demo.state}, outdated` : demo.state,
    hasVideo(demo) && `${Math.round(demo.durationMs / 1000)} s`,
    demo.message,
  ]);
  const log = demos[0]?.logTail;
  return paragraphs(
    table([['COMMIT', 'TIME', 'STATE', 'VIDEO', 'WHY'], ...rows]),
    log && `The end of the log:\n${indent(plainOutput(log))}`,
  );
}
