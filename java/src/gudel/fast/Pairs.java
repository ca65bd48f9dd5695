package gudel.fast;

import java.util.Arrays;

/** The different pairs of value and class in a complete column, numbered from the highest down. */
final class Pairs {

  /** Each one's {@link Entry#pair}. */
  final long[] entries;

  /** Each row's pair; -1 if it has the column's lowest value or no label. */
  final int[] ofRow;

  Pairs(Ranking ranking, int[] labels) {
    long[] found = new long[labels.length];
    ofRow = new int[labels.length];
    Arrays.fill(ofRow, -1);
    int count = 0;
    for (int place = labels.length - 1; place >= ranking.starts[1]; place--) {
      int row = ranking.rows[place];
      if (labels[row] >= 0) {
        long pair = Entry.of(ranking.rankOf[row], labels[row], 0);
        if (count == 0 || pair != found[count - 1]) {
          found[count++] = pair;
        }
        ofRow[row] = count - 1;
      }
    }
    entries = Arrays.copyOf(found, count);
  }
}
