package gudel.fast;

import java.util.Arrays;

/**
 * Some labelled rows, in an order, each with a weight. A row may occur more than once. Where counts
 * are whole, a sample may be a stretch of its parent's arrays; elsewhere it fills its own.
 */
final class Sample {

  final int[] rows;
  final double[] weights;
  final int from;
  final int to;

  private Sample(int[] rows, double[] weights, int from, int to) {
    this.rows = rows;
    this.weights = weights;
    this.from = from;
    this.to = to;
  }

  private Sample(int[] rows, double[] weights) {
    this(rows, weights, 0, rows.length);
  }

  /** To be filled. */
  Sample(int size) {
    this(new int[size], new double[size]);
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

  /** Each row that has copies, once, with their number as its weight. */
  static Sample withCopies(int[] copies) {
    int[] rows = new int[copies.length];
    double[] weights = new double[copies.length];
    int count = 0;
    for (int row = 0; row < copies.length; row++) {
      rows[count] = row;
      weights[count] = copies[row];
      count += -copies[row] >>> 31;
    }
    return new Sample(rows, weights, 0, count);
  }

  Sample stretch(int start, int end) {
    return new Sample(rows, weights, start, end);
  }

  /** A copy of the rows outside a stretch. */
  Sample without(Sample stretch) {
    Sample rest = new Sample(size() - stretch.size());
    rest.copyFrom(this, from, 0, stretch.from - from);
    rest.copyFrom(this, stretch.to, stretch.from - from, to - stretch.to);
    return rest;
  }

  int size() {
    return to - from;
  }

  /** Whether every count at every node will be a whole number, and within the sweeps' tables. */
  boolean isWholeIn(Columns data) {
    if (!data.complete) {
      return false;
    }
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += weights[i] >= 1 && weights[i] == Math.rint(weights[i]) ? weights[i] : Double.NaN;
    }
    return sum <= data.labels.length;
  }

  /** The whole weight of each of the data's rows. */
  int[] copies(Columns data) {
    int[] copies = new int[data.labels.length];
    for (int i = from; i < to; i++) {
      copies[rows[i]] += (int) weights[i];
    }
    return copies;
  }

  /** Each class's rows, in their order. */
  Sample[] byClass(Columns data) {
    int[] sizes = new int[data.classes];
    for (int i = from; i < to; i++) {
      sizes[data.labels[rows[i]]]++;
    }
    Sample[] parts = new Sample[sizes.length];
    Arrays.setAll(parts, label -> new Sample(sizes[label]));
    for (int i = to - 1; i >= from; i--) {
      int label = data.labels[rows[i]];
      parts[label].rows[--sizes[label]] = rows[i];
      parts[label].weights[sizes[label]] = weights[i];
    }
    return parts;
  }

  void copyFrom(Sample source, int sourceStart, int start, int length) {
    System.arraycopy(source.rows, sourceStart, rows, start, length);
    System.arraycopy(source.weights, sourceStart, weights, start, length);
  }
}
