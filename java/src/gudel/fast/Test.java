package gudel.fast;

/** The question that a node asks: which label, or which side of a threshold. */
final class Test {

  static final int MISSING = -1;

  final int attribute;
  final int branches;

  /** NaN for a nominal attribute. */
  final double threshold;

  Test(int attribute, int branches, double threshold) {
    this.attribute = attribute;
    this.branches = branches;
    this.threshold = threshold + 0.0; // Not -0, whose sign would count in sideOf.
  }

  int branchOf(Columns data, int row) {
    return branchOf(data.values[attribute][row], threshold);
  }

  static int branchOf(double value, double threshold) {
    if (Double.isNaN(value)) {
      return MISSING;
    }
    return Double.isNaN(threshold) ? (int) value : sideOf(value, threshold);
  }

  /** 1 above the threshold, or else 0. A sign bit leaves the processor nothing to guess. */
  static int sideOf(double value, double threshold) {
    return (int) (Double.doubleToRawLongBits(threshold - value) >>> 63);
  }

  /** The counts of the rows whose value is known. */
  Counts known(Columns data, Sample sample) {
    Counts counts = new Counts(branches, data.classes);
    if (Double.isNaN(threshold)) {
      counts.addAll(data.cells(attribute), sample);
      return counts;
    }
    for (int i = sample.from; i < sample.to; i++) {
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
}
