package gudel.fast;

import weka.estimators.NormalEstimator;

/** One numeric attribute's normal distribution in each class, over values rounded to a step. */
final class Normals {

  private static final double STEP_OF_A_CONSTANT = 0.01;
  private static final double LEAST_DEVIATION = 1e-10;

  private final String name;
  private final double step;
  private final double[] means;
  private final double[] deviations;

  Normals(Columns data, int attribute, Sample sample) {
    double[] column = data.values[attribute];
    name = data.names[attribute];
    step = meanGap(data.ranking(attribute), sample);
    double[] weights = new double[data.classes];
    double[] sums = new double[data.classes];
    double[] squares = new double[data.classes];
    for (int i = 0; i < sample.size(); i++) {
      int row = sample.rows[i];
      double weight = sample.weights[i];
      if (weight != 0 && !Double.isNaN(column[row])) {
        double value = rounded(column[row]);
        int k = data.labels[row];
        weights[k] += weight;
        sums[k] += value * weight;
        squares[k] += value * value * weight;
      }
    }
    means = new double[data.classes];
    deviations = new double[data.classes];
    for (int k = 0; k < data.classes; k++) {
      means[k] = weights[k] > 0 ? sums[k] / weights[k] : 0;
      double deviation = Math.sqrt(Math.abs(squares[k] - means[k] * sums[k]) / weights[k]);
      deviations[k] =
          deviation > LEAST_DEVIATION
              ? Math.max(step / 6, deviation)
              : lastClearDeviation(data, column, sample, k);
    }
  }

  /** The classes' likelihoods of each wanted value, and a null at the end for a missing one. */
  double[][] likelihoods(double[] risingValues, boolean[] wanted) {
    double[][] byRank = new double[wanted.length][];
    double previous = Double.NaN;
    double[] latest = null;
    for (int rank = 0; rank < risingValues.length; rank++) {
      if (wanted[rank]) {
        // Neighbours often round alike, and then share a result.
        double value = rounded(risingValues[rank]);
        latest = value == previous ? latest : likelihoodsAt(value);
        previous = value;
        byRank[rank] = latest;
      }
    }
    return byRank;
  }

  private double rounded(double value) {
    return Math.rint(value / step) * step;
  }

  private double[] likelihoodsAt(double value) {
    double[] likelihoods = new double[means.length];
    for (int k = 0; k < likelihoods.length; k++) {
      double below = NormalCdf.at((value - means[k] - step / 2) / deviations[k]);
      double above = NormalCdf.at((value - means[k] + step / 2) / deviations[k]);
      likelihoods[k] = Math.max(FastNaiveBayes.TINY, (above - below) / step);
      if (Double.isNaN(likelihoods[k])) {
        throw new ArithmeticException(
            "NaiveBayes cannot model the column '" + name + "': its values are too extreme.");
      }
    }
    return likelihoods;
  }

  /** Where a class ends with no spread, Weka keeps whatever it had last: only a replay can tell. */
  private double lastClearDeviation(Columns data, double[] column, Sample sample, int label) {
    NormalEstimator replay = new NormalEstimator(step);
    for (int i = 0; i < sample.size(); i++) {
      int row = sample.rows[i];
      if (data.labels[row] == label && !Double.isNaN(column[row])) {
        replay.addValue(column[row], sample.weights[i]);
      }
    }
    return replay.getStdDev();
  }

  /** The mean distance between neighbours among the sample's different values. */
  private static double meanGap(Ranking ranking, Sample sample) {
    boolean[] occurs = ranking.occurring(sample.rows);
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
