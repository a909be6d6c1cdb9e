// The other end of packing.py.

const ARRAYS = {
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

function revive(value) {
  if (value === null || typeof value !== "object") return value;
  if (value.$array) return new ARRAYS[value.$array](fromBase64(value.bytes).buffer);
  for (const key of Object.keys(value)) value[key] = revive(value[key]);
  return value;
}

export async function unpack(bytes) {
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(bytes);
  writer.close();
  let text = "";
  const decoder = new TextDecoder();
  const reader = inflater.readable.getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    text += decoder.decode(chunk.value, { stream: true });
  }
  return revive(JSON.parse(text));
}
