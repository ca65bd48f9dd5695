package gudel.fast;

import gudel.Predictions;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.RandomTree;

/** A fast equivalent of one of Weka's classifiers, with that classifier's options. */
public interface Learner {

  /** A trained model. */
  interface Model {
    /** Rows are scored in batches of about this many probabilities and likelihoods. */
    int BATCH_VALUES = 1 << 20;

    static int batchOf(Columns data) {
      return 1 + BATCH_VALUES / (data.classes + data.values.length);
    }

    /** Writes the distributions of the rows one after another, from an offset on. */
    void predict(Columns data, int[] rows, double[] out, int offset);

    /** Plain arrays that hold all of it. They are what a {@link gudel.CompactMember} stores. */
    default Object[] parts() {
      throw new UnsupportedOperationException("This model cannot be saved.");
    }

    /** Likewise, the class counts in the leaves that the rows reach. */
    default void countLeaves(Columns data, int[] rows, double[] out, int offset) {
      throw new UnsupportedOperationException("Only a tree has leaves.");
    }

    /** The class that the model favours on each of the rows. */
    default int[] ballots(Columns data, int[] rows) {
      int batch = Math.min(rows.length, batchOf(data));
      double[] flat = new double[batch * data.classes];
      int[] ballots = new int[rows.length];
      for (int start = 0; start < rows.length; start += batch) {
        int[] part = Arrays.copyOfRange(rows, start, Math.min(start + batch, rows.length));
        predict(data, part, flat, 0);
        for (int i = 0; i < part.length; i++) {
          ballots[start + i] = Predictions.ballot(flat, i * data.classes, data.classes);
        }
      }
      return ballots;
    }
  }

  /** Trains on the drawn rows, in their order. Null weights are all 1, as in a bootstrap. */
  Model train(Columns data, int[] drawn, double[] weightOfRow, int seed);

  /** The equivalent of a classifier, or null if there is none for it or for its options. */
  static Learner like(Classifier stock) {
    if (stock instanceof Learner) {
      return (Learner) stock;
    }
    if (stock.getClass() == J48.class) {
      return FastJ48.covers((J48) stock) ? new FastJ48((J48) stock) : null;
    }
    if (stock.getClass() == RandomTree.class) {
      RandomTree tree = (RandomTree) stock;
      return FastRandomTree.covers(tree) ? new FastRandomTree(tree) : null;
    }
    if (stock.getClass() == NaiveBayes.class) {
      NaiveBayes bayes = (NaiveBayes) stock;
      boolean normal = !bayes.getUseKernelEstimator() && !bayes.getUseSupervisedDiscretization();
      return normal ? (data, rows, weights, seed) -> new FastNaiveBayes(data, rows, weights) : null;
    }
    return null;
  }
}
