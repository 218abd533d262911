// Gathers consecutive words for one store: four with QUADS, else one.

#if QUADS
alias Words = vec4u;
#else
alias Words = u32;
#endif

const STORE_WORDS = select(1u, 4u, QUADS);

fn withWord(pending: Words, word: u32) -> Words {
#if QUADS
  return Words(pending.yzw, word);
#else
  return word;
#endif
}
