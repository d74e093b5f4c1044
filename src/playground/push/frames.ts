import protobuf from "protobufjs";

export const CONTROL = 0;
export const DATA = 1;

export interface Frame {
  method: number;
  headers: Record<string, string>;
  payload: Buffer;
}

export const SERVICE_ID = 7;

// Resolved at once: loading the SDK takes away the 64-bit support that the types were parsed with.
const codec = protobuf
  .parse(`
    syntax = "proto2";
    message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint64 SeqID = 1;
      required uint64 LogID = 2;
      required int32 service = 3;
      required int32 method = 4;
      repeated Header headers = 5;
      optional string payloadEncoding = 6;
      optional string payloadType = 7;
      optional bytes payload = 8;
      optional string LogIDNew = 9;
    }`)
  .root.resolveAll()
  .lookupType("Frame");

export function encodeFrame({ method, headers, payload }: Frame, sequence: number): Uint8Array {
  const pairs = Object.entries(headers).map(([key, value]) => ({ key, value }));
  return codec
    .encode({ SeqID: sequence, LogID: sequence, service: SERVICE_ID, method, headers: pairs, payload })
    .finish();
}

/** `undefined` for bytes that are no frame of this service. */
export function decodeFrame(bytes: Buffer): Frame | undefined {
  try {
    const { service, method, headers, payload } = codec.toObject(codec.decode(bytes), { arrays: true });
    if (service !== SERVICE_ID) return undefined;
    const pairs = headers.map(({ key, value }: Record<string, string>) => [key, value]);
    return { method, headers: Object.fromEntries(pairs), payload: Buffer.from(payload ?? []) };
  } catch {
    return undefined;
  }
}
