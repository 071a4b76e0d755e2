// The data types of RFC 4251, section 5, in which SSH writes its keys and signatures.

export function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** Encodes each value with its length in front. */
export function strings(...values: (string | Buffer)[]): Buffer {
  return Buffer.concat(
    values.flatMap((value) => [uint32(Buffer.byteLength(value)), Buffer.from(value)]),
  );
}

/** A number's big-endian bytes, with no leading zero. */
export function unsigned(bytes: Buffer): Buffer {
  const first = bytes.findIndex(Boolean);
  return bytes.subarray(first < 0 ? bytes.length : first);
}

/** SSH's numbers are signed, so one whose top bit is set gets a zero in front. */
export function mpint(bytes: Buffer): Buffer {
  const digits = unsigned(bytes);
  return (digits[0] ?? 0) < 0x80 ? digits : Buffer.concat([Buffer.of(0), digits]);
}

/** Throws a RangeError where the data ends too soon. */
export class WireReader {
  constructor(private rest: Buffer) {}

  uint32(): number {
    return this.bytes(4).readUInt32BE();
  }

  string(): Buffer {
    return this.bytes(this.uint32());
  }

  bytes(length: number): Buffer {
    if (length > this.rest.length) throw new RangeError('The data ends too soon.');
    const taken = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(length);
    return taken;
  }
}
