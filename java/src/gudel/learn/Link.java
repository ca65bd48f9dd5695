package gudel.learn;

/** From a model's scores to its answer: the classes' softmax, or a number in the target's units. */
final class Link {

  static final Link SOFTMAX = new Link(new double[0]);

  /** The target's mean and standard deviation. Empty for classes. */
  final double[] moments;

  Link(double[] moments) {
    this.moments = moments;
  }

  boolean isForNumbers() {
    return moments.length > 0;
  }

  double standardised(double target) {
    return moments[1] > 0 ? (target - moments[0]) / moments[1] : 0;
  }

  double inUnits(double score) {
    return moments[0] + moments[1] * score;
  }

  /** Takes the scores by class and row, which it overwrites. Writes row after row. */
  void answer(float[][] scores, double[] out, int offset) {
    int rows = scores[0].length;
    if (isForNumbers()) {
      for (int i = 0; i < rows; i++) {
        out[offset + i] = inUnits(scores[0][i]);
      }
      return;
    }
    float[] tops = scores[0].clone();
    for (float[] ofClass : scores) {
      raise(tops, ofClass);
    }
    double[] totals = new double[rows];
    for (float[] ofClass : scores) {
      exponentiate(ofClass, tops, totals);
    }
    for (int i = 0; i < rows; i++) {
      double factor = 1 / totals[i];
      for (float[] ofClass : scores) {
        out[offset++] = ofClass[i] * factor;
      }
    }
  }

  private static void raise(float[] tops, float[] values) {
    for (int i = 0; i < tops.length; i++) {
      tops[i] = Math.max(tops[i], values[i]);
    }
  }

  private static void exponentiate(float[] scores, float[] tops, double[] totals) {
    for (int i = 0; i < scores.length; i++) {
      scores[i] = exp(scores[i] - tops[i]);
    }
    for (int i = 0; i < scores.length; i++) {
      totals[i] += scores[i];
    }
  }

  static void add(float[] sums, float factor, float[] values) {
    for (int k = 0; k < sums.length; k++) {
      sums[k] += factor * values[k];
    }
  }

  static void scale(float[] values, float factor) {
    for (int k = 0; k < values.length; k++) {
      values[k] *= factor;
    }
  }

  /** Turns the scores into numbers in proportion to their exponentials, and returns their sum. */
  static double exponentiate(float[] scores) {
    float top = scores[0];
    for (float score : scores) {
      top = score > top ? score : top;
    }
    for (int k = 0; k < scores.length; k++) {
      scores[k] = exp(scores[k] - top);
    }
    double total = 0;
    for (float power : scores) {
      total += power;
    }
    return total;
  }

  /**
   * The exponential of a number up to 0, as the 64th power of a short series. Unlike Math.exp, it
   * rounds alike on every machine. It is never below about 1e-13.
   */
  private static float exp(float number) {
    float small = Math.max(number, -30) * (1f / 64);
    float power = 1 + small * (1 + small * (1f / 2 + small * (1f / 6 + small * (1f / 24))));
    power *= power;
    power *= power;
    power *= power;
    power *= power;
    power *= power;
    return power * power;
  }
}
