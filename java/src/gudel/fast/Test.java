package gudel.fast;

import weka.core.Utils;

/** The question that a node asks: which label, or which side of a threshold. */
final class Test {

  static final int MISSING = -1;

  final int attribute;
  final int branches;

  /** NaN for a nominal attribute. */
  private final double threshold;

  Test(int attribute, int branches, double threshold) {
    this.attribute = attribute;
    this.branches = branches;
    this.threshold = threshold + 0.0; // Not -0, whose sign would count in sideOf.
  }

  int branchOf(Columns data, int row) {
    double value = data.values[attribute][row];
    if (Double.isNaN(value)) {
      return MISSING;
    }
    if (Double.isNaN(threshold)) {
      return (int) value;
    }
    return sideOf(value);
  }

  /** The sign bit says whether the value is above, and leaves the processor nothing to guess. */
  private int sideOf(double value) {
    return (int) (Double.doubleToRawLongBits(threshold - value) >>> 63);
  }

  Counts count(Columns data, Sample sample) {
    Counts counts = new Counts(branches, data.classes);
    for (int i = 0; i < sample.size(); i++) {
      int branch = branchOf(data, sample.rows[i]);
      if (branch != MISSING) {
        counts.add(branch, data.labels[sample.rows[i]], sample.weights[i]);
      }
    }
    counts.addMissing(data, sample, attribute);
    return counts;
  }

  /**
   * A sample for each branch. A row whose value is missing goes to all, by their counts, which
   * complete data therefore does not need.
   */
  Sample[] divide(Columns data, Sample sample, Counts counts) {
    if (data.complete && !Double.isNaN(threshold)) {
      return cut(data.values[attribute], sample);
    }
    int[] branchAt = new int[sample.size()];
    int[] sizes = new int[branches];
    int missing = 0;
    for (int i = 0; i < branchAt.length; i++) {
      branchAt[i] = branchOf(data, sample.rows[i]);
      if (branchAt[i] == MISSING) {
        missing++;
      } else {
        sizes[branchAt[i]]++;
      }
    }
    double[] shares = new double[branches];
    Sample[] parts = new Sample[branches];
    for (int branch = 0; branch < branches; branch++) {
      shares[branch] = missing == 0 ? 0 : counts.ofBranch[branch] / counts.total;
      int size = sizes[branch] + (Utils.gr(shares[branch], 0) ? missing : 0);
      parts[branch] = new Sample(size);
    }
    int[] filled = new int[branches];
    for (int i = 0; i < branchAt.length; i++) {
      int own = branchAt[i];
      if (own != MISSING) {
        parts[own].rows[filled[own]] = sample.rows[i];
        parts[own].weights[filled[own]++] = sample.weights[i];
        continue;
      }
      for (int branch = 0; branch < branches; branch++) {
        if (Utils.gr(shares[branch], 0)) {
          parts[branch].rows[filled[branch]] = sample.rows[i];
          parts[branch].weights[filled[branch]++] = shares[branch] * sample.weights[i];
        }
      }
    }
    return parts;
  }

  /** Writes each row to both sides and advances one, until a side is full. */
  private Sample[] cut(double[] column, Sample sample) {
    int above = 0;
    for (int row : sample.rows) {
      above += sideOf(column[row]);
    }
    Sample left = new Sample(sample.size() - above);
    Sample right = new Sample(above);
    int onLeft = 0;
    int onRight = 0;
    while (onLeft < left.size() && onRight < above) {
      int row = sample.rows[onLeft + onRight];
      left.rows[onLeft] = right.rows[onRight] = row;
      left.weights[onLeft] = right.weights[onRight] = sample.weights[onLeft + onRight];
      int side = sideOf(column[row]);
      onLeft += 1 - side;
      onRight += side;
    }
    left.copyFrom(sample, onLeft + onRight, onLeft, left.size() - onLeft);
    right.copyFrom(sample, onLeft + onRight, onRight, above - onRight);
    return new Sample[] {left, right};
  }
}
