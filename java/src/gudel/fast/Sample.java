package gudel.fast;

import java.util.Arrays;
import java.util.List;

/** Some labelled rows, in an order, each with a weight. A row may occur more than once. */
final class Sample {

  final int[] rows;
  final double[] weights;

  Sample(int[] rows, double[] weights) {
    this.rows = rows;
    this.weights = weights;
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
      count += Integer.signum(copies[row]);
    }
    return new Sample(Arrays.copyOf(rows, count), Arrays.copyOf(weights, count));
  }

  static Sample joined(List<Sample> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    int size = parts.stream().mapToInt(Sample::size).sum();
    Sample whole = new Sample(size);
    int filled = 0;
    for (Sample part : parts) {
      whole.copyFrom(part, 0, filled, part.size());
      filled += part.size();
    }
    return whole;
  }

  int size() {
    return rows.length;
  }

  /** Whether the weights are whole numbers, whose sum is at most the given one. */
  boolean isWhole(int largestSum) {
    double sum = 0;
    for (double weight : weights) {
      sum += weight >= 1 && weight == Math.rint(weight) ? weight : Double.NaN;
    }
    return sum <= largestSum;
  }

  /** The whole weight of each of the data's rows. */
  int[] copies(int dataRows) {
    int[] copies = new int[dataRows];
    for (int i = 0; i < rows.length; i++) {
      copies[rows[i]] += (int) weights[i];
    }
    return copies;
  }

  /** Each class's rows, in their order. */
  Sample[] byClass(Columns data) {
    int[] sizes = new int[data.classes];
    for (int row : rows) {
      sizes[data.labels[row]]++;
    }
    Sample[] parts = new Sample[sizes.length];
    Arrays.setAll(parts, label -> new Sample(sizes[label]));
    for (int i = rows.length - 1; i >= 0; i--) {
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

  /** Sorts by each numeric column in turn, leaving equal values in the order that Weka does. */
  void sortBy(Ranking... columns) {
    long[] keyed = new long[rows.length];
    Arrays.setAll(keyed, i -> i);
    UnstableSort sorter = new UnstableSort(keyed);
    for (Ranking column : columns) {
      for (int i = 0; i < keyed.length; i++) {
        int origin = (int) keyed[i];
        keyed[i] = (long) column.rankOf[rows[origin]] << 32 | origin;
      }
      sorter.sort();
    }
    int[] oldRows = rows.clone();
    double[] oldWeights = weights.clone();
    for (int i = 0; i < keyed.length; i++) {
      rows[i] = oldRows[(int) keyed[i]];
      weights[i] = oldWeights[(int) keyed[i]];
    }
  }
}
