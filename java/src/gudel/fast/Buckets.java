package gudel.fast;

/**
 * Sorts a node's rows by one column, in a time that does not grow with the column's number of
 * values. Each rank has a chain of rows, and two levels of bits say which ranks have any.
 */
final class Buckets {

  static final int NONE = -1;

  /** For a place in the sample, the next one of its rank. Places count from 1, and 0 ends. */
  final int[] next;

  private final int[] firstOf;
  private final long[] usedRanks;
  private final long[] usedWords;
  private int top;

  Buckets(int ranks, int rows) {
    next = new int[rows + 1];
    firstOf = new int[ranks];
    usedRanks = new long[(ranks >> 6) + 1];
    usedWords = new long[(ranks >> 12) + 1];
  }

  /** Leaves out the rows with the column's lowest value, of which there often are very many. */
  void fill(Ranking ranking, int[] rows) {
    int[] rankOf = ranking.rankOf;
    for (int i = 0; i < rows.length; i++) {
      int rank = rankOf[rows[i]];
      if (rank > 0) {
        int earlier = firstOf[rank];
        next[i + 1] = earlier;
        firstOf[rank] = i + 1;
        if (earlier == 0) {
          usedRanks[rank >> 6] |= 1L << rank;
          usedWords[rank >> 12] |= 1L << (rank >> 6);
        }
      }
    }
    top = ranking.distinct.length >> 12;
  }

  /** The highest rank that has rows left, or {@link #NONE}. */
  int highest() {
    while (usedWords[top] == 0) {
      if (top == 0) {
        return NONE;
      }
      top--;
    }
    int word = top << 6 | 63 - Long.numberOfLeadingZeros(usedWords[top]);
    return word << 6 | 63 - Long.numberOfLeadingZeros(usedRanks[word]);
  }

  /** Empties a rank, and returns the first place of its chain. All must go before a new fill. */
  int take(int rank) {
    int first = firstOf[rank];
    firstOf[rank] = 0;
    if ((usedRanks[rank >> 6] ^= 1L << rank) == 0) {
      usedWords[rank >> 12] ^= 1L << (rank >> 6);
    }
    return first;
  }
}
