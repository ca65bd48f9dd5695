package gudel.fast;

import java.util.Arrays;

/** A node's classes on either side of a moving cut, where all counts are whole numbers. */
final class Sides {

  /** Each class's rows to the right of the cut. */
  final int[] right;

  int total;

  private final double[] termOf;
  private final int[] ofClass;

  // An absent class adds exactly 0 to every sum, so it is not visited.
  private final int[] present;
  private int presentCount;
  private double rowsPerTerm;

  Sides(Columns data) {
    termOf = data.entropyTerms;
    right = new int[data.classes];
    ofClass = new int[data.classes];
    present = new int[data.classes];
  }

  /** Takes the next node. */
  void enter(double[] counts) {
    total = 0;
    presentCount = 0;
    for (int k = 0; k < ofClass.length; k++) {
      ofClass[k] = (int) counts[k];
      total += ofClass[k];
      present[presentCount] = k;
      presentCount += Integer.signum(ofClass[k]);
    }
    rowsPerTerm = 1 / (termOf[total] / total + 1);
  }

  void putAllOnTheLeft() {
    Arrays.fill(right, 0);
  }

  void putAllOnTheRight() {
    System.arraycopy(ofClass, 0, right, 0, right.length);
  }

  /** Over both sides, the sum of their classes' entropy terms less their totals' terms. */
  double terms(int leftWeight) {
    double terms = 0;
    for (int i = 0; i < presentCount; i++) {
      terms += termOf[ofClass[present[i]] - right[present[i]]];
    }
    terms -= termOf[leftWeight];
    for (int i = 0; i < presentCount; i++) {
      terms += termOf[right[present[i]]];
    }
    return terms - termOf[total - leftWeight];
  }

  /**
   * How many rows must cross before a cut can make up a shortfall in its terms. One of n rows
   * raises them by less than ln n + 1, so after a poor cut the next few need no judging.
   */
  int rowsToGain(double shortfall) {
    return (int) (shortfall * rowsPerTerm);
  }
}
