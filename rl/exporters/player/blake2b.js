// BLAKE2b (RFC 7693) with a digest of four bytes, as Python's `blake2b(data, digest_size=4)`. Browsers have none.

const BLOCK_BYTES = 128;
const BLAKE_START = [
  0x6a09e667f3bcc908n, 0xbb67ae8584caa73bn, 0x3c6ef372fe94f82bn, 0xa54ff53a5f1d36f1n,
  0x510e527fade682d1n, 0x9b05688c2b3e6c1fn, 0x1f83d9abfb41bd6bn, 0x5be0cd19137e2179n,
];
const FOUR_BYTES_AND_NO_KEY = 0x01010004n;

// Each hexadecimal digit is a place: in the block for a round's order, and in the 16 working words for a quartet.
const hexPlaces = (text) => text.split(" ").map((word) => Array.from(word, (digit) => parseInt(digit, 16)));
const WORD_ORDERS = hexPlaces(
  "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d " +
    "2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0",
);
const QUARTETS = hexPlaces("048c 159d 26ae 37bf 05af 16bc 278d 349e");

/** The digest of a Uint8Array, as a big-endian number. */
export function blake2b(bytes) {
  const state = BigUint64Array.from(BLAKE_START);
  state[0] ^= FOUR_BYTES_AND_NO_KEY;
  const blocks = Math.max(1, Math.ceil(bytes.length / BLOCK_BYTES));
  const padded = new Uint8Array(blocks * BLOCK_BYTES);
  padded.set(bytes);
  for (let block = 1; block <= blocks; block++) {
    const words = new BigUint64Array(padded.buffer, (block - 1) * BLOCK_BYTES, 16);
    compress(state, words, Math.min(block * BLOCK_BYTES, bytes.length), block === blocks);
  }
  return new DataView(state.buffer).getUint32(0);
}

function compress(state, words, bytesSoFar, isLast) {
  const v = BigUint64Array.of(...state, ...BLAKE_START); // which wraps every sum at 64 bits
  v[12] ^= BigInt(bytesSoFar);
  if (isLast) v[14] = ~v[14];

  function stir(sum, added, word, turned, bits) {
    v[sum] += v[added] + word;
    v[turned] ^= v[sum];
    v[turned] = (v[turned] >> bits) | (v[turned] << (64n - bits));
  }

  for (let round = 0; round < 12; round++) {
    const order = WORD_ORDERS[round % WORD_ORDERS.length];
    QUARTETS.forEach(([a, b, c, d], i) => {
      stir(a, b, words[order[2 * i]], d, 32n);
      stir(c, d, 0n, b, 24n);
      stir(a, b, words[order[2 * i + 1]], d, 16n);
      stir(c, d, 0n, b, 63n);
    });
  }
  for (let i = 0; i < 8; i++) state[i] ^= v[i] ^ v[i + 8];
}
