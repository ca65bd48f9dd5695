package gudel.fast;

/**
 * A tree's training rows, falling by one numeric attribute and then by class. Each node owns the
 * range of the list that its sample has, and hands a part of it to each child.
 *
 * <p>Rows with the lowest value are left out, and often there are very many. A range that is not
 * full ends with {@link #END}.
 */
final class SortedRows {

  private static final long END = -1;

  final Ranking ranking;

  /** Each an {@link Entry} whose number is the row. */
  private final long[] entries;

  /** Takes the rows that have copies, of which there are {@code size}. */
  SortedRows(Ranking ranking, int[] labels, int[] copies, int size) {
    this.ranking = ranking;
    entries = new long[size + 1];
    int count = 0;
    for (int place = copies.length - 1; place >= ranking.starts[1]; place--) {
      int row = ranking.rows[place];
      entries[count] = Entry.of(ranking.rankOf[row], labels[row], row);
      count += -copies[row] >>> 31;
    }
    entries[count] = END;
  }

  /** Writes a node's {@link Sweep#tally}, and returns its length. */
  int tally(Sample sample, int[] copies, long[] tally) {
    int count = 0;
    long previous = Entry.pair(entries[sample.from]);
    int weight = 0;
    for (int i = sample.from; i < sample.to && entries[i] != END; i++) {
      long pair = Entry.pair(entries[i]);
      int isNew = (int) (pair - previous >>> 63);
      count += isNew;
      weight = (weight & isNew - 1) + copies[Entry.number(entries[i])];
      tally[count] = pair | weight;
      previous = pair;
    }
    return weight == 0 ? 0 : count + 1;
  }

  /** Shares a node's range among its branches. */
  void divide(Sample[] parts, int[] branchOfRow, long[] spare) {
    int start = parts[0].from;
    int end = parts[parts.length - 1].to;
    if (parts.length == 2) {
      divideInTwo(start, parts[0].to, end, branchOfRow, spare);
      return;
    }
    int[] next = new int[parts.length];
    for (int branch = 0; branch < parts.length; branch++) {
      next[branch] = parts[branch].from;
    }
    System.arraycopy(entries, start, spare, 0, end - start);
    for (int i = 0; i < end - start && spare[i] != END; i++) {
      entries[next[branchOfRow[Entry.number(spare[i])]]++] = spare[i];
    }
    for (int branch = 0; branch < parts.length; branch++) {
      close(next[branch], parts[branch].to);
    }
  }

  /** Writes each row to both sides and advances one, so the processor has nothing to guess. */
  private void divideInTwo(int start, int middle, int end, int[] branchOfRow, long[] spare) {
    int left = start;
    int right = 0;
    for (int i = start; i < end && entries[i] != END; i++) {
      long entry = entries[i];
      int side = branchOfRow[Entry.number(entry)];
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
