import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gather, settle } from './evidence.js';
import { play } from './play.js';
import { savePostMortem } from './post-mortem.js';
import { check } from './promises/index.js';
import { roundsOf } from './promises/runs.js';
import { Rig } from './rig/rig.js';

/**
 * One whole fault run. It ends every process that it started, and keeps the logs unless it was
 * clean. `afterwards` is given the rig and the records while the services are still up.
 */
export async function runFaults({ seed, cards, faults, signal, print, afterwards }) {
  const began = Date.now();
  const seconds = () => Math.round((Date.now() - began) / 1000);
  const say = (text) => print(`${new Date().toISOString().slice(11, 19)} seed ${seed}: ${text}`);
  const rig = new Rig(seed);
  let clean = false;
  try {
    await rig.open();
    say(`ready after ${seconds()} s, with logs in ${rig.logs}`);
    const records = await play(rig, { seed, cards, faults, say, signal });
    await settle(rig, records);
    const evidence = await gather(rig, records);
    await writeFile(join(rig.logs, 'evidence.json'), JSON.stringify(evidence));
    const report = {
      seed,
      seconds: seconds(),
      ...summarise(evidence),
      violations: check(evidence),
    };
    await afterwards?.(rig, records);
    clean = report.violations.length === 0;
    return report;
  } finally {
    if (!clean) await savePostMortem(rig).catch(({ message }) => say(`no post-mortem: ${message}`));
    await rig.close({ keep: !clean });
    if (!clean) say(`the logs are kept in ${rig.logs}`);
  }
}

function summarise({ cards, faults, impossible, runs, repositories }) {
  const faultsByKind = {};
  for (const { kind } of faults) faultsByKind[kind] = (faultsByKind[kind] ?? 0) + 1;
  return {
    cards: cards.length,
    merged: repositories.flatMap(({ landings }) => landings).length,
    agentRuns: runs.length,
    /** By Stop, or by a fault on their runner. */
    agentRunsCutShort: runs.filter((run) => roundsOf(run, cards).length === 0).length,
    faults: faults.length,
    faultsByKind,
    /** Kinds of fault that this machine does not allow. */
    leftOut: impossible,
  };
}
