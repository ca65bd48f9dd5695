package gudel.fast;

/**
 * A tree's training rows in the order of one numeric attribute. Each node owns one range of the
 * list, with a place for each of its rows, and hands a part of it to each child.
 *
 * <p>Rows with the lowest value are left out if most of the data set has it, as it often has zeros.
 * A range that is not full ends with {@link #END}.
 */
final class SortedRows {

  static final long END = -1;

  final Ranking ranking;
  final boolean omitsLowest;

  /** A rank in the upper half, and a row in the lower. */
  final long[] entries;

  /** Takes the rows that have copies, of which there are {@code size}. */
  SortedRows(Ranking ranking, int[] copies, int size) {
    this.ranking = ranking;
    omitsLowest = ranking.starts[1] > ranking.rows.length / 2;
    entries = new long[size + 1];
    int count = 0;
    for (int place = omitsLowest ? ranking.starts[1] : 0; place < copies.length; place++) {
      int row = ranking.rows[place];
      entries[count] = (long) ranking.rankOf[row] << 32 | row;
      count += Integer.signum(copies[row]);
    }
    entries[count] = END;
  }

  static int rank(long entry) {
    return (int) (entry >>> 32);
  }

  static int row(long entry) {
    return (int) entry;
  }

  /** Empties a range, which spares the node's descendants an attribute that cannot be cut. */
  void drop(int start) {
    entries[start] = END;
  }

  /** Shares a node's range among its branches, whose ranges lie between the bounds. */
  void divide(int[] bounds, int[] branchOfRow, long[] spare) {
    if (bounds.length == 3) {
      divideInTwo(bounds[0], bounds[1], bounds[2], branchOfRow, spare);
      return;
    }
    int start = bounds[0];
    int end = bounds[bounds.length - 1];
    int[] next = bounds.clone();
    System.arraycopy(entries, start, spare, 0, end - start);
    for (int i = 0; i < end - start && spare[i] != END; i++) {
      entries[next[branchOfRow[row(spare[i])]]++] = spare[i];
    }
    for (int branch = 0; branch < bounds.length - 1; branch++) {
      close(next[branch], bounds[branch + 1]);
    }
  }

  /** Writes each row to both sides and advances one, so the processor has nothing to guess. */
  private void divideInTwo(int start, int middle, int end, int[] branchOfRow, long[] spare) {
    int left = start;
    int right = 0;
    for (int i = start; i < end && entries[i] != END; i++) {
      long entry = entries[i];
      int side = branchOfRow[row(entry)];
      entries[left] = entry;
      spare[right] = entry;
      left += 1 - side;
      right += side;
    }
    System.arraycopy(spare, 0, entries, middle, right);
    close(left, middle);
    close(middle + right, end);
  }

  private void close(int filled, int end) {
    if (filled < end) {
      entries[filled] = END;
    }
  }
}
