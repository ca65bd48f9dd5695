package gudel.fast;

/**
 * Tallies a node's rows by one column, in a time that does not grow with the column's number of
 * values. Two levels of bits say which {@link Pairs} have any weight.
 */
final class Histogram {

  private final int[] weightOf;
  private final long[] usedPairs;
  private final long[] usedWords;
  private final long[] listed;

  Histogram(int dataRows, int rows) {
    weightOf = new int[dataRows];
    usedPairs = new long[(dataRows >> 6) + 1];
    usedWords = new long[(dataRows >> 12) + 1];
    listed = new long[rows];
  }

  /** Writes a {@link Sweep#tally}, and returns its length. */
  int tally(Pairs pairs, Sample sample, long[] tally) {
    add(list(pairs.ofRow, sample));
    return drain(pairs.entries, tally);
  }

  /** Leaves out the rows with the lowest value, of which there often are very many. */
  private int list(int[] pairOf, Sample sample) {
    int count = 0;
    for (int i = sample.from; i < sample.to; i++) {
      int pair = pairOf[sample.rows[i]];
      listed[count] = (long) sample.weights[i] << 32 | pair;
      count += ~pair >>> 31;
    }
    return count;
  }

  private void add(int count) {
    for (int i = 0; i < count; i++) {
      int pair = (int) listed[i];
      weightOf[pair] += (int) (listed[i] >>> 32);
      usedPairs[pair >> 6] |= 1L << pair;
      usedWords[pair >> 12] |= 1L << (pair >> 6);
    }
  }

  private int drain(long[] entries, long[] tally) {
    int count = 0;
    for (int top = 0; top <= entries.length >> 12; top++) {
      for (long words = usedWords[top]; words != 0; words &= words - 1) {
        int word = top << 6 | Long.numberOfTrailingZeros(words);
        for (long bits = usedPairs[word]; bits != 0; bits &= bits - 1) {
          int pair = word << 6 | Long.numberOfTrailingZeros(bits);
          tally[count++] = entries[pair] | weightOf[pair];
          weightOf[pair] = 0;
        }
        usedPairs[word] = 0;
      }
      usedWords[top] = 0;
    }
    return count;
  }
}
