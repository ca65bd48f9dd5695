package gudel.bridge;

import gudel.Fields;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.RandomCommittee;
import weka.classifiers.meta.RandomSubSpace;
import weka.classifiers.meta.Vote;

/** Reaches the members of Weka's ensembles. */
public final class Ensembles {

  private Ensembles() {}

  /** RandomForest is a Bagging. */
  public static boolean isOpen(Classifier model) {
    return model instanceof Bagging
        || model instanceof RandomSubSpace
        || model instanceof RandomCommittee
        || model instanceof AdaBoostM1
        || model instanceof Vote;
  }

  static Classifier[] members(Classifier trained) throws ReflectiveOperationException {
    if (trained instanceof Vote) {
      return ((Vote) trained).getClassifiers();
    }
    Class<?> declarer = IteratedSingleClassifierEnhancer.class;
    Classifier[] members = (Classifier[]) Fields.read(trained, declarer, "m_Classifiers");
    if (members == null) {
      throw new IllegalArgumentException("The ensemble has no trained members.");
    }
    if (trained instanceof AdaBoostM1) {
      // Boosting stops early at a member that is perfect or no better than chance.
      int rounds = (Integer) Fields.read(trained, AdaBoostM1.class, "m_NumIterationsPerformed");
      return Arrays.copyOf(members, rounds);
    }
    return members;
  }

  /** The ensemble's own weights for its members. */
  static double[] weights(Classifier trained, int members) throws ReflectiveOperationException {
    if (trained instanceof AdaBoostM1 && members > 1) {
      return Arrays.copyOf((double[]) Fields.read(trained, AdaBoostM1.class, "m_Betas"), members);
    }
    double[] uniform = new double[members];
    Arrays.fill(uniform, 1);
    return uniform;
  }
}
