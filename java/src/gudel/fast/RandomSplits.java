package gudel.fast;

import java.util.Arrays;
import weka.core.ContingencyTables;
import weka.core.Utils;

/** RandomTree's best test of an attribute. */
abstract class RandomSplits {

  /** A test that gains something. Where counts are whole, its arrays may be null. */
  static final class Split {
    final Test test;
    final double gain;

    /** By branch and class, with the rows whose value is missing shared out. */
    final double[][] counts;

    final double[] shares;

    Split(Test test, double gain, double[][] counts, double[] shares) {
      this.test = test;
      this.gain = gain;
      this.counts = counts;
      this.shares = shares;
    }
  }

  final Columns data;
  final Divider divider;

  RandomSplits(Columns data, Divider divider) {
    this.data = data;
    this.divider = divider;
  }

  /** Announces the node that the next searches are for. */
  void enter(double[] ofClass) {}

  /** Null if the attribute gains nothing. */
  final Split best(int attribute, Sample sample) {
    return data.isNumeric(attribute) ? byCut(attribute, sample) : byLabel(attribute, sample);
  }

  abstract Split byCut(int attribute, Sample sample);

  /** Halfway, where RandomTree sends a value that lies on the cut to the right. */
  static Test between(int attribute, double lower, double upper) {
    double middle = (upper + lower) / 2;
    return new Test(attribute, 2, Math.nextDown(middle <= lower ? upper : middle));
  }

  private Split byLabel(int attribute, Sample sample) {
    double[] column = data.values[attribute];
    double[][] counts = new double[data.labelCounts[attribute]][data.classes];
    for (int i = sample.from; i < sample.to; i++) {
      int row = sample.rows[i];
      if (!Double.isNaN(column[row])) {
        counts[(int) column[row]][data.labels[row]] += sample.weights[i];
      }
    }
    return completed(new Test(attribute, counts.length, Double.NaN), counts, sample);
  }

  /** Shares out the rows whose value is missing as the known ones are, and judges the result. */
  final Split completed(Test test, double[][] counts, Sample sample) {
    double[] shares = new double[counts.length];
    Arrays.setAll(shares, branch -> Utils.sum(counts[branch]));
    if (Utils.eq(Utils.sum(shares), 0)) {
      Arrays.fill(shares, 1.0 / shares.length);
    } else {
      Utils.normalize(shares);
    }
    for (int i = 0; !data.complete && i < sample.size(); i++) {
      if (Double.isNaN(data.values[test.attribute][sample.rows[i]])) {
        for (int branch = 0; branch < shares.length; branch++) {
          counts[branch][data.labels[sample.rows[i]]] += shares[branch] * sample.weights[i];
        }
      }
    }
    double gain =
        ContingencyTables.entropyOverColumns(counts)
            - ContingencyTables.entropyConditionedOnRows(counts);
    return Utils.gr(gain, 0) ? new Split(test, gain, counts, shares) : null;
  }
}
