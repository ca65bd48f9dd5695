package gudel.fast;

import java.util.Arrays;

/** Some labelled rows, in an order, each with a weight. A row may occur more than once. */
final class Sample {

  final int[] rows;
  final double[] weights;

  Sample(int[] rows, double[] weights) {
    this.rows = rows;
    this.weights = weights;
  }

  /** The labelled ones among the drawn rows. Null weights are all 1. */
  static Sample labelled(Columns data, int[] drawn, double[] weightOfRow) {
    int[] rows = new int[drawn.length];
    double[] weights = new double[drawn.length];
    int count = 0;
    for (int row : drawn) {
      rows[count] = row;
      weights[count] = weightOfRow == null ? 1 : weightOfRow[row];
      count += data.labels[row] >= 0 ? 1 : 0;
    }
    return new Sample(Arrays.copyOf(rows, count), Arrays.copyOf(weights, count));
  }

  int size() {
    return rows.length;
  }

  /** Sorts by each numeric column in turn, leaving equal values in the order that Weka does. */
  void sortBy(Ranking... columns) {
    long[] keyed = new long[rows.length];
    Arrays.setAll(keyed, i -> i);
    for (Ranking column : columns) {
      for (int i = 0; i < keyed.length; i++) {
        int origin = (int) keyed[i];
        keyed[i] = (long) column.rankOf[rows[origin]] << 32 | origin;
      }
      UnstableSort.byUpperHalf(keyed);
    }
    int[] oldRows = rows.clone();
    double[] oldWeights = weights.clone();
    for (int i = 0; i < keyed.length; i++) {
      rows[i] = oldRows[(int) keyed[i]];
      weights[i] = oldWeights[(int) keyed[i]];
    }
  }
}
