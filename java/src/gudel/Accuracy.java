package gudel;

import java.io.Serializable;
import java.util.BitSet;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/** One member's weighted accuracy on labelled training rows; NaN where there are none. */
public final class Accuracy implements Serializable {

  private static final long serialVersionUID = 1L;

  // Rows are scored this many at a time, to bound the memory for their distributions.
  private static final int BATCH = 4096;

  /** On the whole training set. */
  public final double training;

  /** On the rows outside the member's bootstrap. */
  public final double outOfBag;

  /** The rows that the member gets right, and those of its bootstrap. A saved model has neither. */
  public final transient BitSet rightRows;

  public final transient BitSet drawnRows;

  /** Takes an entry for each row. A label that is NaN or -1 is missing. Abstaining is wrong. */
  public Accuracy(double[] labels, double[] weights, int[] ballots, boolean[] inBag) {
    double right = 0;
    double all = 0;
    double rightOutside = 0;
    double allOutside = 0;
    long[] rightWords = new long[(ballots.length + 63) / 64];
    long[] drawnWords = new long[rightWords.length];
    for (int row = 0; row < ballots.length; row++) {
      double weight = labels[row] >= 0 ? weights[row] : 0;
      double won = ballots[row] == labels[row] ? weight : 0;
      all += weight;
      right += won;
      allOutside += inBag[row] ? 0 : weight;
      rightOutside += inBag[row] ? 0 : won;
      // Without a branch, which would be as hard to predict as the member itself.
      rightWords[row / 64] |= (labels[row] >= 0 & ballots[row] == labels[row] ? 1L : 0L) << row;
      drawnWords[row / 64] |= (inBag[row] ? 1L : 0L) << row;
    }
    rightRows = BitSet.valueOf(rightWords);
    drawnRows = BitSet.valueOf(drawnWords);
    training = right / all;
    outOfBag = rightOutside / allOutside;
  }

  /** Scores a trained member on its ensemble's training data. */
  public static Accuracy of(Classifier member, Instances data, boolean[] inBag) throws Exception {
    Classifier spare = Predictions.spare(member);
    int[] ballots = new int[data.numInstances()];
    for (int start = 0; start < ballots.length; start += BATCH) {
      int count = Math.min(BATCH, ballots.length - start);
      Instances batch = Predictions.withoutLabels(new Instances(data, start, count));
      double[][] distributions = Predictions.of(spare, batch);
      for (int i = 0; i < count; i++) {
        ballots[start + i] = Predictions.ballot(distributions[i]);
      }
    }
    double[] weights = data.stream().mapToDouble(Instance::weight).toArray();
    return new Accuracy(data.attributeToDoubleArray(data.classIndex()), weights, ballots, inBag);
  }
}
