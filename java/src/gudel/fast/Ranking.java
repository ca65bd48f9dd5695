package gudel.fast;

import java.util.Arrays;

/** The order of one column. */
final class Ranking {

  /** The different values, rising. */
  final double[] distinct;

  /** Each row's index into {@link #distinct}. A missing value ranks after all others. */
  final int[] rankOf;

  /** The rows by rising rank, and within a rank by class. */
  final int[] rows;

  /** Where each rank starts in {@link #rows}. */
  final int[] starts;

  /** For each rank, the first whose value is far enough above it for J48 to cut between them. */
  final int[] firstApart;

  Ranking(double[] column, int[] rowsByClass) {
    double[] sorted = new double[column.length];
    // Adding 0 turns -0 into 0, to which it compares equal. NaN sorts last.
    Arrays.setAll(sorted, row -> column[row] + 0.0);
    Arrays.sort(sorted);
    int count = 0;
    for (int i = 0; i < sorted.length && !Double.isNaN(sorted[i]); i++) {
      if (count == 0 || sorted[i] != sorted[count - 1]) {
        sorted[count++] = sorted[i];
      }
    }
    distinct = Arrays.copyOf(sorted, count);
    firstApart = new int[count];
    for (int rank = 0, apart = 0; rank < count; rank++) {
      while (apart < count && distinct[apart] <= distinct[rank] + BestCut.LEAST_GAP) {
        apart++;
      }
      firstApart[rank] = apart;
    }
    rankOf = new int[column.length];
    starts = new int[count + 2];
    for (int row = 0; row < column.length; row++) {
      rankOf[row] = Double.isNaN(column[row]) ? count : lastAtMost(column[row]);
      starts[rankOf[row] + 1]++;
    }
    for (int rank = 0; rank <= count; rank++) {
      starts[rank + 1] += starts[rank];
    }
    int[] next = starts.clone();
    rows = new int[column.length];
    for (int row : rowsByClass) {
      rows[next[rankOf[row]]++] = row;
    }
  }

  /** Marks the ranks that these rows have. */
  void mark(int[] someRows, boolean[] occurs) {
    for (int row : someRows) {
      occurs[rankOf[row]] = true;
    }
  }

  /** The rank of the largest value that is at most the given one. */
  int lastAtMost(double value) {
    int found = Arrays.binarySearch(distinct, value + 0.0);
    return found >= 0 ? found : -found - 2;
  }
}
