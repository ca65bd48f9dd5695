package gudel.stack;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * The stack of a numeric target. With G the mean products of the bags' out-of-bag residuals on n
 * rows, the weights are not negative, add up to 1, and minimise w' (G / min diag G + I / n) w.
 */
public final class MeanWeights {

  private static final int SWEEPS = 1_000_000;
  private static final double TOLERANCE = 1e-14;

  private MeanWeights() {}

  /** Takes each bag's out-of-bag means on the data. */
  public static Coefficients learn(double[][] outOfBag, Instances data) {
    int bags = outOfBag.length;
    double[] weights = new double[bags];
    Arrays.fill(weights, 1);
    if (!data.stream().allMatch(Instance::classIsMissing)) {
      descend(form(outOfBag, data), weights);
    }
    Utils.normalize(weights);
    return new Coefficients(weights, new double[0]);
  }

  private static double[][] form(double[][] outOfBag, Instances data) {
    int[] used = StackLearner.usableRows(outOfBag, data);
    int bags = outOfBag.length;
    double[][] products = new double[bags][bags];
    for (int row : used) {
      double target = data.get(row).classValue();
      for (int b = 0; b < bags; b++) {
        for (int c = 0; c < bags; c++) {
          double product = (outOfBag[b][row] - target) * (outOfBag[c][row] - target);
          products[b][c] += data.get(row).weight() * product;
        }
      }
    }
    double[] squares = IntStream.range(0, bags).mapToDouble(b -> products[b][b]).toArray();
    // A bag that never errs would leave nothing to divide by.
    double floor = Math.max(1e-12 * squares[Utils.maxIndex(squares)], Double.MIN_NORMAL);
    double least = Math.max(squares[Utils.minIndex(squares)], floor);
    for (int b = 0; b < bags; b++) {
      for (int c = 0; c < bags; c++) {
        products[b][c] = products[b][c] / least + (b == c ? 1.0 / used.length : 0);
      }
    }
    return products;
  }

  /** The least v' A v - 2 sum(v), with no v negative, is in proportion to the weights. */
  private static void descend(double[][] form, double[] point) {
    double change = 1;
    for (int sweep = 0; sweep < SWEEPS && change > TOLERANCE; sweep++) {
      change = 0;
      for (int b = 0; b < point.length; b++) {
        double slope = -1;
        for (int c = 0; c < point.length; c++) {
          slope += form[b][c] * point[c];
        }
        double moved = Math.max(0, point[b] - slope / form[b][b]);
        change += Math.abs(moved - point[b]);
        point[b] = moved;
      }
    }
  }
}
