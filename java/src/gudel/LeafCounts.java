package gudel;

import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.core.Instance;

/** The class counts in the leaf of a J48 tree that an instance reaches. */
public final class LeafCounts {

  private LeafCounts() {}

  public static void require(Classifier learner) {
    if (!(learner instanceof J48)) {
      String name = learner.getClass().getSimpleName();
      throw new IllegalArgumentException("Confidence voting needs J48's leaves, not " + name + ".");
    }
  }

  /** Where a missing value leads to several leaves, they are mixed in the tree's proportions. */
  public static double[] of(Classifier tree, Instance instance) throws Exception {
    require(tree);
    return below((ClassifierTree) Fields.read(tree, J48.class, "m_root"), instance, 1);
  }

  private static double[] below(ClassifierTree node, Instance instance, double weight)
      throws Exception {
    ClassifierSplitModel test = node.getLocalModel();
    double[] counts = new double[instance.numClasses()];
    if (node.isLeaf()) {
      for (int k = 0; k < counts.length; k++) {
        counts[k] = weight * test.distribution().perClass(k);
      }
      return counts;
    }
    int branch = test.whichSubset(instance);
    if (branch >= 0) {
      return below(node.getSons()[branch], instance, weight);
    }
    double[] shares = test.weights(instance);
    for (branch = 0; branch < shares.length; branch++) {
      double[] part = below(node.getSons()[branch], instance, shares[branch] * weight);
      for (int k = 0; k < counts.length; k++) {
        counts[k] += part[k];
      }
    }
    return counts;
  }
}
