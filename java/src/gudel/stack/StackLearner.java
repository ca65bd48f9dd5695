package gudel.stack;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.core.ConjugateGradientOptimization;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * Finds the stack with the least weighted log loss on the out-of-bag rows, plus half the squared
 * distance of the trust from even, plus 5/2 of the squared corrections.
 *
 * <p>Weka's optimiser with bounds keeps a matrix that is far too large here. So a point holds the
 * square roots of the trust, which keeps it from being negative, and then the corrections.
 */
public final class StackLearner extends ConjugateGradientOptimization {

  public static final int MOST_CLASSES = 100;
  public static final int LEAST_ROWS = 9;

  private static final double RIDGE = 5;
  private static final int MOST_STEPS = 10_000;

  // Weka's search ends at a fixed slope, or at one that is small beside the objective. Both would
  // be too soon. So it is magnified, and a second search measures it from the first one's end.
  private static final double MAGNIFIED = 1e4;
  private static final int SEARCHES = 2;

  private final int bags;
  private final int classes;
  private final double[][] means;
  private final double[][] logs;
  private final int[] labels;
  private final double[] weights;
  private boolean lacksAClass;

  /** In these units the objective curves about equally in all directions, which saves steps. */
  private final double[] units;

  private double valueAtStart;
  private double[] latestPoint;
  private double latestValue;
  private double[] latestGradient;

  /** Takes each bag's out-of-bag means on the data, row after row. */
  public static Coefficients learn(double[][] outOfBag, Instances data) throws Exception {
    // By Weka's convention, data with no labels at all gives a model that knows nothing.
    if (data.stream().allMatch(Instance::classIsMissing)) {
      return prior(outOfBag.length, data.numClasses());
    }
    StackLearner learner = new StackLearner(outOfBag, data);
    return learner.lacksAClass ? prior(learner.bags, learner.classes) : learner.optimum();
  }

  /** Those with a label that some bootstrap left out. Too few are refused. */
  static int[] usableRows(double[][] outOfBag, Instances data) {
    int classes = data.numClasses();
    int[] used =
        IntStream.range(0, data.numInstances())
            .filter(row -> !data.get(row).classIsMissing())
            .filter(row -> Stream.of(outOfBag).noneMatch(bag -> Double.isNaN(bag[row * classes])))
            .toArray();
    long counting = IntStream.of(used).filter(row -> data.get(row).weight() > 0).count();
    if (counting < LEAST_ROWS) {
      throw new IllegalArgumentException(
          "The stack needs " + LEAST_ROWS + " labelled out-of-bag rows to learn from, and there"
              + " are " + counting + ". Give more members or more rows.");
    }
    return used;
  }

  private static Coefficients prior(int bags, int classes) {
    double[] even = new double[bags];
    Arrays.fill(even, 1.0 / bags);
    return new Coefficients(even, new double[bags * classes * classes]);
  }

  private StackLearner(double[][] outOfBag, Instances data) {
    bags = outOfBag.length;
    classes = data.numClasses();
    int[] used = usableRows(outOfBag, data);
    double[] given = IntStream.of(used).mapToObj(data::get).mapToDouble(Instance::weight).toArray();
    labels = IntStream.of(used).map(row -> (int) data.get(row).classValue()).toArray();
    restoreClassShares(given, data);
    double meanWeight = Utils.mean(given);
    weights = Arrays.stream(given).map(weight -> weight / meanWeight).toArray();
    means = new double[used.length][bags * classes];
    for (int i = 0; i < used.length; i++) {
      for (int b = 0; b < bags; b++) {
        System.arraycopy(outOfBag[b], used[i] * classes, means[i], b * classes, classes);
      }
    }
    logs = Arrays.stream(means).map(Coefficients::logs).toArray(double[][]::new);
    units = Arrays.stream(curvatures()).map(own -> 1 / Math.sqrt(MAGNIFIED * own)).toArray();
  }

  @Override
  public String getRevision() {
    return "1";
  }

  @Override
  protected double objectiveFunction(double[] point) {
    evaluate(point);
    return MAGNIFIED * (latestValue - valueAtStart);
  }

  @Override
  protected double[] evaluateGradient(double[] point) {
    evaluate(point);
    return Arrays.stream(latestGradient).map(slope -> MAGNIFIED * slope).toArray();
  }

  /** Bootstraps draw by weight, so heavy rows are seldom out of bag. */
  private void restoreClassShares(double[] given, Instances data) {
    Instance[] labelled =
        data.stream().filter(row -> !row.classIsMissing()).toArray(Instance[]::new);
    if (Arrays.stream(labelled).allMatch(row -> row.weight() == labelled[0].weight())) {
      return;
    }
    double[] whole = new double[classes];
    double[] usable = new double[classes];
    Arrays.stream(labelled).forEach(row -> whole[(int) row.classValue()] += row.weight());
    IntStream.range(0, labels.length).forEach(i -> usable[labels[i]] += given[i]);
    lacksAClass = IntStream.range(0, classes).anyMatch(k -> whole[k] > 0 && usable[k] == 0);
    Arrays.setAll(given, i -> given[i] > 0 ? given[i] * whole[labels[i]] / usable[labels[i]] : 0);
  }

  private Coefficients optimum() throws Exception {
    double[] point = new double[units.length];
    Arrays.setAll(point, i -> i < bags ? Math.sqrt(1.0 / bags) / units[i] : 0);
    double[][] noBounds = new double[2][units.length];
    Arrays.stream(noBounds).forEach(side -> Arrays.fill(side, Double.NaN));
    setMaxIteration(MOST_STEPS);
    for (int search = 0; search < SEARCHES; search++) {
      evaluate(point);
      valueAtStart = latestValue;
      double[] found = findArgmin(point, noBounds);
      point = found == null ? getVarbValues() : found;
    }
    return coefficientsAt(point);
  }

  private Coefficients coefficientsAt(double[] point) {
    double[] plain = new double[point.length];
    Arrays.setAll(plain, i -> point[i] * units[i]);
    double[] trust = Arrays.stream(plain, 0, bags).map(root -> root * root).toArray();
    return new Coefficients(trust, Arrays.copyOfRange(plain, bags, plain.length));
  }

  private void evaluate(double[] point) {
    if (Arrays.equals(point, latestPoint)) {
      return;
    }
    Coefficients coefficients = coefficientsAt(point);
    double[] trust = coefficients.trust();
    double[] gradient = new double[point.length];
    double value = 0;
    for (int i = 0; i < labels.length; i++) {
      double[] scores = coefficients.scores(means[i], logs[i]);
      double[] misses = Utils.logs2probs(scores);
      int top = Utils.maxIndex(scores);
      value += weights[i] * (scores[top] - scores[labels[i]] - Math.log(misses[top]));
      misses[labels[i]] -= 1;
      for (int input = 0; input < bags * classes; input++) {
        gradient[input / classes] += weights[i] * misses[input % classes] * logs[i][input];
        addScaled(gradient, bags + input * classes, weights[i] * means[i][input], misses);
      }
    }
    for (int i = 0; i < point.length; i++) {
      double plain = point[i] * units[i];
      double away = i < bags ? trust[i] - 1.0 / bags : plain;
      double ridge = i < bags ? 1 : RIDGE;
      value += ridge * away * away / 2;
      gradient[i] = (gradient[i] + ridge * away) * units[i] * (i < bags ? 2 * plain : 1);
    }
    latestPoint = point.clone();
    latestValue = value;
    latestGradient = gradient;
  }

  /** About the Hessian's diagonal at the start. */
  private double[] curvatures() {
    Coefficients coefficients = prior(bags, classes);
    double[] curvatures = new double[bags + bags * classes * classes];
    Arrays.setAll(curvatures, i -> i < bags ? 1 : RIDGE);
    for (int i = 0; i < labels.length; i++) {
      double[] shares = Utils.logs2probs(coefficients.scores(means[i], logs[i]));
      double[] spreads = Arrays.stream(shares).map(share -> share * (1 - share)).toArray();
      for (int input = 0; input < bags * classes; input++) {
        double mean = means[i][input];
        addScaled(curvatures, bags + input * classes, weights[i] * mean * mean, spreads);
      }
      for (int b = 0; b < bags; b++) {
        curvatures[b] += 4.0 / bags * weights[i] * variance(logs[i], b * classes, shares);
      }
    }
    return curvatures;
  }

  private static double variance(double[] values, int offset, double[] shares) {
    double mean = 0;
    double meanSquare = 0;
    for (int k = 0; k < shares.length; k++) {
      mean += shares[k] * values[offset + k];
      meanSquare += shares[k] * values[offset + k] * values[offset + k];
    }
    return meanSquare - mean * mean;
  }

  private static void addScaled(double[] sums, int offset, double factor, double[] values) {
    for (int k = 0; factor != 0 && k < values.length; k++) {
      sums[offset + k] += factor * values[k];
    }
  }
}
