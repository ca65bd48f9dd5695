package gudel;

/** Each row's mean distribution, in which all zeros abstain. If all abstain, it is even. */
public final class RunningMean {

  private final int classes;
  private final double[] sums;
  private final int[] voters;
  private final boolean[] asked;

  public RunningMean(int rows, int classes) {
    this.classes = classes;
    sums = new double[Math.multiplyExact(rows, classes)];
    voters = new int[rows];
    asked = new boolean[rows];
  }

  /** Adds the distribution that begins at an offset in the values. */
  public void add(int row, double[] values, int offset) {
    for (int k = 0; k < classes; k++) {
      sums[row * classes + k] += values[offset + k];
    }
    voters[row] += Predictions.ballot(values, offset, classes) < 0 ? 0 : 1;
    asked[row] = true;
  }

  /** Row after row. NaN for a row on which nobody was asked. */
  public double[] value() {
    double[] means = new double[sums.length];
    for (int i = 0; i < means.length; i++) {
      int row = i / classes;
      means[i] = voters[row] > 0 ? sums[i] / voters[row] : asked[row] ? 1.0 / classes : Double.NaN;
    }
    return means;
  }
}
