package gudel.learn;

import gudel.fast.Columns;
import java.util.Arrays;
import java.util.Random;

/** The different labelled rows of a bootstrap, each with the weight of all its copies. */
final class Examples {

  private static final int SAMPLE = 31;

  // In median distances from the median.
  private static final double FAR = 100;

  final Columns data;
  final int size;

  /** Each one's row in the data. */
  final int[] rows;

  /** Of mean 1 over the copies. */
  final float[] weights;

  /** For a numeric target, all are 0. */
  final int[] labels;

  /** What the score of each one's label should be: the standardised number, or 1 for a class. */
  final float[] targets;

  final Link link;

  /** Null weights are all 1. */
  Examples(Columns data, int[] drawn, double[] weightOfRow) {
    this.data = data;
    int[] found = new int[drawn.length];
    double[] sums = new double[drawn.length];
    int[] slots = new int[Integer.highestOneBit(drawn.length + 1) * 4];
    int count = 0;
    int copies = 0;
    double total = 0;
    for (int row : drawn) {
      double weight = weightOfRow == null ? 1 : weightOfRow[row];
      if (data.labels[row] < 0 || weight == 0) {
        continue;
      }
      int slot = data.hashOf(row) & slots.length - 1;
      while (slots[slot] > 0 && !data.areAlike(row, found[slots[slot] - 1])) {
        slot = slot + 1 & slots.length - 1;
      }
      if (slots[slot] == 0) {
        found[count++] = row;
        slots[slot] = count;
      }
      sums[slots[slot] - 1] += weight;
      total += weight;
      copies++;
    }
    size = count;
    rows = Arrays.copyOf(found, size);
    weights = new float[size];
    labels = new int[size];
    for (int i = 0; i < size; i++) {
      weights[i] = (float) (sums[i] / total * copies);
      labels[i] = data.labels[rows[i]];
    }
    link = data.targets == null ? Link.SOFTMAX : new Link(moments(data.targets));
    targets = new float[size];
    for (int i = 0; i < size; i++) {
      targets[i] = data.targets == null ? 1 : (float) link.standardised(data.targets[rows[i]]);
    }
  }

  /** The next of a shuffle: swaps a random one of the items from a place on into that place. */
  static int draw(int[] items, int place, Random generator) {
    int other = place + generator.nextInt(items.length - place);
    int item = items[other];
    items[other] = items[place];
    return items[place] = item;
  }

  /** The mean and the standard deviation of the known values in a column; 0 and 0 if none is. */
  double[] moments(double[] column) {
    return moments(column, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  /** The same without the values so far out that, beside them, all others would look alike. */
  double[] usualMoments(double[] column) {
    double[] sample = new double[Math.min(size, SAMPLE)];
    int count = 0;
    for (int i = 0; i < sample.length; i++) {
      sample[count] = column[rows[(int) ((long) i * size / sample.length)]];
      count += Double.isNaN(sample[count]) ? 0 : 1;
    }
    Arrays.sort(sample, 0, count);
    double median = count == 0 ? 0 : sample[count / 2];
    int differing = 0;
    for (int i = 0; i < count; i++) {
      sample[differing] = Math.abs(sample[i] - median);
      differing += sample[differing] > 0 ? 1 : 0;
    }
    if (differing == 0) {
      return moments(column);
    }
    Arrays.sort(sample, 0, differing);
    double reach = FAR * sample[(differing - 1) / 2];
    return moments(column, median - reach, median + reach);
  }

  private double[] moments(double[] column, double least, double most) {
    double largest = Double.MIN_NORMAL;
    for (int row : rows) {
      boolean counts = least <= column[row] && column[row] <= most;
      largest = counts && Math.abs(column[row]) > largest ? Math.abs(column[row]) : largest;
    }
    double total = 0;
    double mean = 0;
    double squares = 0;
    for (int i = 0; i < size; i++) {
      double value = column[rows[i]] / largest; // So that no square overflows.
      if (least <= column[rows[i]] && column[rows[i]] <= most && weights[i] > 0) {
        double gap = value - mean;
        total += weights[i];
        mean += gap * (weights[i] / total);
        squares += weights[i] * gap * (value - mean);
      }
    }
    return new double[] {mean * largest, total > 0 ? Math.sqrt(squares / total) * largest : 0};
  }

  /** The weight of each class, with a half added so that none is impossible, as a logarithm. */
  float[] logPriors() {
    double[] counts = new double[data.classes];
    for (int i = 0; i < size; i++) {
      counts[labels[i]] += weights[i];
    }
    float[] logs = new float[counts.length];
    for (int k = 0; k < logs.length; k++) {
      logs[k] = (float) StrictMath.log((counts[k] + 0.5) / (counts[0] + 0.5));
    }
    return logs;
  }
}
