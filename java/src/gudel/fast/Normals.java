package gudel.fast;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import weka.estimators.NormalEstimator;

/** One numeric attribute's normal distribution in each class, over values rounded to a step. */
final class Normals {

  private static final double STEP_OF_A_CONSTANT = 0.01;
  private static final double LEAST_DEVIATION = 1e-10;
  private static final int MOST_REMEMBERED = 32;

  private final String name;
  private final double step;
  private final double[] means;
  private final double[] deviations;

  // A served model gets one row at a time, and many columns have only a few different values.
  private final Map<Double, double[]> remembered = new ConcurrentHashMap<>();

  // Neighbouring values often share an edge to the last bit, and then the area below it too.
  private static final class Edge {
    double z = Double.NaN;
    double area;
  }

  /** Takes each class's rows, in the order in which Weka adds them. */
  Normals(Columns data, int attribute, Sample[] byClass) {
    name = data.names[attribute];
    step = meanGap(data.ranking(attribute), byClass);
    means = new double[data.classes];
    deviations = new double[data.classes];
    for (int k = 0; k < data.classes; k++) {
      learn(k, data.values[attribute], byClass[k]);
    }
  }

  Normals(Object[] parts) {
    name = (String) parts[0];
    step = ((double[]) parts[1])[0];
    means = (double[]) parts[2];
    deviations = (double[]) parts[3];
  }

  Object[] parts() {
    return new Object[] {name, new double[] {step}, means, deviations};
  }

  private void learn(int label, double[] column, Sample sample) {
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < sample.size(); i++) {
      double weight = sample.weights[i];
      if (weight != 0 && !Double.isNaN(column[sample.rows[i]])) {
        double value = rounded(column[sample.rows[i]]);
        total += weight;
        sum += value * weight;
        squares += value * value * weight;
      }
    }
    means[label] = total > 0 ? sum / total : 0;
    double deviation = Math.sqrt(Math.abs(squares - means[label] * sum) / total);
    deviations[label] =
        deviation > LEAST_DEVIATION
            ? Math.max(step / 6, deviation)
            : lastClearDeviation(column, sample);
  }

  /** The classes' likelihoods of each wanted value, and a null at the end for a missing one. */
  double[][] likelihoods(double[] risingValues, boolean[] wanted) {
    double[][] byRank = new double[wanted.length][];
    boolean isAlone = risingValues.length == 1 && wanted[0];
    if (isAlone && (byRank[0] = remembered.get(risingValues[0])) != null) {
      return byRank;
    }
    double previous = Double.NaN;
    double[] latest = null;
    Edge[] edges = new Edge[means.length];
    Arrays.setAll(edges, k -> new Edge());
    for (int rank = 0; rank < risingValues.length; rank++) {
      if (wanted[rank]) {
        // Neighbours often round alike, and then share a result.
        double value = rounded(risingValues[rank]);
        latest = value == previous ? latest : likelihoodsAt(value, edges);
        previous = value;
        byRank[rank] = latest;
      }
    }
    if (isAlone && remembered.size() < MOST_REMEMBERED) {
      remembered.put(risingValues[0], latest);
    }
    return byRank;
  }

  private double rounded(double value) {
    return Math.rint(value / step) * step;
  }

  private double[] likelihoodsAt(double value, Edge[] edges) {
    double[] likelihoods = new double[means.length];
    for (int k = 0; k < likelihoods.length; k++) {
      Edge upper = edges[k];
      double lower = (value - means[k] - step / 2) / deviations[k];
      double below = lower == upper.z ? upper.area : NormalCdf.at(lower);
      upper.z = (value - means[k] + step / 2) / deviations[k];
      upper.area = NormalCdf.at(upper.z);
      likelihoods[k] = Math.max(FastNaiveBayes.TINY, (upper.area - below) / step);
      if (Double.isNaN(likelihoods[k])) {
        throw new ArithmeticException(
            "NaiveBayes cannot model the column '" + name + "': its values are too extreme.");
      }
    }
    return likelihoods;
  }

  /** Where a class ends with no spread, Weka keeps whatever it had last: only a replay can tell. */
  private double lastClearDeviation(double[] column, Sample sample) {
    NormalEstimator replay = new NormalEstimator(step);
    for (int i = 0; i < sample.size(); i++) {
      int row = sample.rows[i];
      if (!Double.isNaN(column[row])) {
        replay.addValue(column[row], sample.weights[i]);
      }
    }
    return replay.getStdDev();
  }

  /** The mean distance between neighbours among the sample's different values. */
  private static double meanGap(Ranking ranking, Sample[] byClass) {
    boolean[] occurs = new boolean[ranking.distinct.length + 1];
    for (Sample sample : byClass) {
      ranking.mark(sample.rows, occurs);
    }
    double sum = 0;
    int gaps = -1;
    double previous = 0;
    for (int rank = 0; rank < ranking.distinct.length; rank++) {
      if (occurs[rank]) {
        sum += ++gaps > 0 ? ranking.distinct[rank] - previous : 0;
        previous = ranking.distinct[rank];
      }
    }
    return gaps > 0 ? sum / gaps : STEP_OF_A_CONSTANT;
  }
}
