package gudel;

/**
 * Each row's mean distribution, in which all zeros abstain. If all abstain, it is even. With one
 * class the values are numbers, of which NaN abstains.
 */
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
    asked[row] = true;
    if (classes == 1 && Double.isNaN(values[offset])) {
      return;
    }
    double total = 0;
    for (int k = 0; k < classes; k++) {
      sums[row * classes + k] += values[offset + k];
      total += values[offset + k];
    }
    voters[row] += classes == 1 || total > 0 ? 1 : 0;
  }

  /** Row after row. NaN for a row on which nobody was asked. */
  public double[] value() {
    double[] means = new double[sums.length];
    for (int i = 0; i < means.length; i++) {
      int row = i / classes;
      double ofNone = asked[row] && classes > 1 ? 1.0 / classes : Double.NaN;
      means[i] = voters[row] > 0 ? sums[i] / voters[row] : ofNone;
    }
    return means;
  }
}
