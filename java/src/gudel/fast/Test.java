package gudel.fast;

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
    this.threshold = threshold + 0.0; // Not -0, whose sign would count in isAbove.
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

  private int sideOf(double value) {
    return isAbove(value, threshold);
  }

  /** 1 or 0, from a sign bit, which leaves the processor nothing to guess. */
  private static int isAbove(double value, double bound) {
    return (int) (Double.doubleToRawLongBits(bound - value) >>> 63);
  }

  /** The counts of the rows whose value is known. */
  Counts known(Columns data, Sample sample) {
    Counts counts = new Counts(branches, data.classes);
    if (Double.isNaN(threshold)) {
      counts.addAll(data.cells(attribute), sample.rows, sample.weights);
      return counts;
    }
    for (int i = 0; i < sample.size(); i++) {
      int branch = branchOf(data, sample.rows[i]);
      if (branch != MISSING) {
        counts.add(branch, data.labels[sample.rows[i]], sample.weights[i]);
      }
    }
    return counts;
  }

  Counts count(Columns data, Sample sample) {
    Counts counts = known(data, sample);
    counts.addMissing(data, sample, attribute);
    return counts;
  }

  /** Reorders a stretch of rows, and returns where those with a missing value begin. */
  int putKnownFirst(Columns data, int[] rows, int from, int to) {
    double[] column = data.values[attribute];
    for (int i = from; i < to; i++) {
      int row = rows[i];
      rows[i] = rows[from];
      rows[from] = row;
      from += Double.isNaN(column[row]) ? 0 : 1;
    }
    return from;
  }

  /** Reorders a stretch of rows that take one of two branches, and returns where they part. */
  int putLeftFirst(Columns data, int[] rows, int from, int to) {
    double[] column = data.values[attribute];
    double highestOnTheLeft = Double.isNaN(threshold) ? 0 : threshold;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      rows[i] = rows[from];
      rows[from] = row;
      from += 1 - isAbove(column[row], highestOnTheLeft);
    }
    return from;
  }

  /**
   * A sample for each branch. A row whose value is missing goes to all, by their shares, which
   * a complete column therefore does not need.
   */
  Sample[] divide(Columns data, Sample sample, double[] shares) {
    if (data.isComplete(attribute) && !Double.isNaN(threshold)) {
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
    Sample[] parts = new Sample[branches];
    for (int branch = 0; branch < branches; branch++) {
      parts[branch] = new Sample(sizes[branch] + (missing > 0 && shares[branch] > 0 ? missing : 0));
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
        if (shares[branch] > 0) {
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
