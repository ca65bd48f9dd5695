package gudel.stack;

import java.io.Serializable;
import java.util.Arrays;
import weka.core.Utils;

/**
 * What a stack has learned. With p the bags' mean distributions, its answer is the softmax of
 * score(k) = sum of trust[b] * ln(p[b][k] + 0.01), plus the sum of corrections[b][j][k] * p[b][j].
 * For a number there are no corrections, and its answer is the sum of trust[b] * p[b].
 */
public final class Coefficients implements Serializable {

  // Saved models hold this number, and the names of the class and its fields.
  private static final long serialVersionUID = 1L;

  // Saved models were learned with it, so it cannot change.
  private static final double FLOOR = 0.01;

  private final double[] trust;
  private final double[] corrections;

  /** The corrections run over bags, then a bag's classes, then the classes that are scored. */
  public Coefficients(double[] trust, double[] corrections) {
    this.trust = trust.clone();
    this.corrections = corrections.clone();
  }

  public double[] trust() {
    return trust.clone();
  }

  public double[] corrections() {
    return corrections.clone();
  }

  /** Takes the bags' means for one row, one after another. */
  public double[] shares(double[] means) {
    return corrections.length == 0 ? weighted(means) : Utils.logs2probs(scores(means, logs(means)));
  }

  /** A bag that has no answer is left out. */
  private double[] weighted(double[] means) {
    double sum = 0;
    double total = 0;
    for (int b = 0; b < trust.length; b++) {
      sum += Double.isNaN(means[b]) ? 0 : trust[b] * means[b];
      total += Double.isNaN(means[b]) ? 0 : trust[b];
    }
    return new double[] {sum / total};
  }

  static double[] logs(double[] means) {
    return Arrays.stream(means).map(mean -> StrictMath.log(Math.max(mean, 0) + FLOOR)).toArray();
  }

  double[] scores(double[] means, double[] logs) {
    int classes = means.length / trust.length;
    double[] scores = new double[classes];
    for (int input = 0; input < means.length; input++) {
      scores[input % classes] += trust[input / classes] * logs[input];
      for (int k = 0; means[input] != 0 && k < classes; k++) {
        scores[k] += corrections[input * classes + k] * means[input];
      }
    }
    return scores;
  }
}
