import { execa } from 'execa';
import { join } from 'node:path';
import { Failure } from '../failure.js';

export const VIDEO_FILE = 'demo.mp4';

/** This many bytes of frames may queue for ffmpeg, so that it works while the next are painted. */
const BACKLOG_BYTES = 32 * 1024 * 1024;

const QUIET = ['-v', 'error', '-y'];
/** JPEG's colour matrix is declared and kept: converting it exactly costs more than encoding. */
const COLOURS =
  '-vf scale=out_range=tv,format=yuv420p -color_range tv -colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1';
const H264 = '-c:v libx264 -preset veryfast -crf 25 -movflags +faststart';
const CONVERSIONS: Record<string, string> = {
  webm: '-c:v libvpx-vp9 -crf 36 -b:v 0 -deadline realtime -cpu-used 8',
  gif: '-vf fps=10,scale=min(960\\,iw):-1,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1',
};

/** Encodes frames as they come, so that the video is ready moments after the last. */
export class Encoder {
  private readonly process;

  constructor(
    private readonly ffmpeg: string,
    private readonly folder: string,
    fps: number,
    private readonly stopped: AbortSignal,
  ) {
    const input = `-f image2pipe -c:v mjpeg -framerate ${fps} -probesize 32 -i -`;
    // A key frame every five seconds keeps seeking quick.
    this.process = this.run(`${input} ${COLOURS} ${H264} -g ${fps * 5}`.split(' '), VIDEO_FILE);
  }

  /** A write that fails is ignored here, and `finish` reports it. */
  async write(jpeg: Buffer): Promise<void> {
    const { stdin } = this.process;
    const written = new Promise((resolve) => stdin.write(jpeg, resolve));
    if (stdin.writableLength > BACKLOG_BYTES) await written;
  }

  /** Returns the names of the files in other formats. */
  async finish(formats: string[]): Promise<string[]> {
    this.process.stdin.end();
    check(await this.process);
    const others: string[] = [];
    for (const [format, options] of Object.entries(CONVERSIONS)) {
      if (!formats.includes(format)) continue;
      const input = ['-i', join(this.folder, VIDEO_FILE)];
      check(await this.run([...input, ...options.split(' ')], `demo.${format}`));
      others.push(`demo.${format}`);
    }
    return others;
  }

  async abandon(): Promise<void> {
    this.process.kill();
    await this.process;
  }

  private run(options: string[], output: string) {
    return execa(this.ffmpeg, [...QUIET, ...options, join(this.folder, output)], {
      reject: false,
      cancelSignal: this.stopped,
      killSignal: 'SIGKILL',
    });
  }
}

function check({ failed, stderr }: { failed: boolean; stderr: string }): void {
  if (!failed) return;
  const said = stderr.split('\n')[0] || 'it said nothing';
  throw new Failure('broken', `ffmpeg failed (${said}); check that it has libx264 and disk space.`);
}
