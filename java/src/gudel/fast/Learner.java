package gudel.fast;

import weka.classifiers.Classifier;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.trees.J48;

/** A fast equivalent of one of Weka's classifiers, with that classifier's options. */
public interface Learner {

  /** A trained model. */
  interface Model {
    /** Writes the distributions of the rows one after another, from an offset on. */
    void predict(Columns data, int[] rows, double[] out, int offset);

    /** Likewise, the class counts in the leaves that the rows reach. */
    default void countLeaves(Columns data, int[] rows, double[] out, int offset) {
      throw new UnsupportedOperationException("Only a tree has leaves.");
    }
  }

  /** Trains on the drawn rows, in their order. Null weights are all 1, as in a bootstrap. */
  Model train(Columns data, int[] drawn, double[] weightOfRow);

  /** The equivalent of a classifier, or null if there is none for it or for its options. */
  static Learner like(Classifier stock) {
    if (stock.getClass() == J48.class) {
      return FastJ48.covers((J48) stock) ? new FastJ48((J48) stock) : null;
    }
    if (stock.getClass() == NaiveBayes.class) {
      NaiveBayes bayes = (NaiveBayes) stock;
      boolean normal = !bayes.getUseKernelEstimator() && !bayes.getUseSupervisedDiscretization();
      return normal ? FastNaiveBayes::new : null;
    }
    return null;
  }
}
