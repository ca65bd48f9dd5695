package gudel.fast;

import weka.core.ContingencyTables;
import weka.core.Utils;

/** C4.5's measures of a test, in bits, with Weka's order of operations. */
final class Entropy {

  private static final double[] OF_SMALL_NUMBERS = termsUpTo(4096);

  private Entropy() {}

  /** The term of each whole number. */
  static double[] termsUpTo(int largest) {
    double[] terms = new double[largest + 1];
    for (int n = 1; n <= largest; n++) {
      terms[n] = n * Math.log(n);
    }
    return terms;
  }

  /** x ln x, or 0 for next to nothing. */
  static double term(double x) {
    int whole = (int) x;
    if (whole == x && whole >= 0 && whole < OF_SMALL_NUMBERS.length) {
      return OF_SMALL_NUMBERS[whole];
    }
    return x < 1e-6 ? 0 : x * Math.log(x);
  }

  /** The entropy of the classes, times their total. */
  static double before(double[] ofClass, double total) {
    double terms = 0;
    for (double weight : ofClass) {
      terms += term(weight);
    }
    return (term(total) - terms) / ContingencyTables.log2;
  }

  /**
   * The information gain.
   *
   * @param terms over the branches, the sum of their classes' terms less their totals' terms
   * @param known the weight of the rows whose value is known, and {@code all} that of all rows
   */
  static double gain(double before, double terms, double known, double all) {
    double gain = (before + terms / ContingencyTables.log2) * (1 - (all - known) / all);
    return Utils.eq(gain, 0) ? 0 : gain / known;
  }

  /** The gain over the entropy of the branches, among which missing values count as one. */
  static double gainRatio(double gain, double[] ofBranch, double known, double all) {
    double terms = 0;
    for (double weight : ofBranch) {
      terms -= term(weight);
    }
    double spread = (terms - term(all - known) + term(all)) / ContingencyTables.log2;
    return Utils.eq(spread, 0) ? 0 : gain / (spread / all);
  }
}
