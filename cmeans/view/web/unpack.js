// The other end of packing.py.

/** @typedef {{ $array?: keyof typeof ARRAYS, bytes: string }} Packed */

const ARRAYS = {
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** @param {string} text */
export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/**
 * Parsed JSON, with a typed array in place of each `{ $array, bytes }`.
 * @param {unknown} value @returns {unknown}
 */
function revive(value) {
  if (value === null || typeof value !== "object") return value;
  const fields = /** @type {Record<string, unknown> & Packed} */ (value);
  if (fields.$array) return new ARRAYS[fields.$array](fromBase64(fields.bytes).buffer);
  for (const key of Object.keys(fields)) fields[key] = revive(fields[key]);
  return fields;
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export async function inflate(bytes) {
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(bytes);
  writer.close();
  /** @type {Uint8Array[]} */
  const chunks = [];
  const reader = inflater.readable.getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read())
    chunks.push(chunk.value);
  const whole = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export async function unpack(bytes) {
  const text = new TextDecoder().decode(await inflate(bytes));
  return /** @type {Spec} */ (revive(JSON.parse(text)));
}
