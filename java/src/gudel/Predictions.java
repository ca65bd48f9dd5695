package gudel;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.NaiveBayesMultinomial;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.REPTree;
import weka.classifiers.trees.RandomTree;
import weka.core.BatchPredictor;
import weka.core.Instance;
import weka.core.Instances;

/** Asks a classifier for its distributions in the way that Weka's Evaluation does. */
public final class Predictions {

  private static final List<Class<?>> UNCHANGING =
      Arrays.asList(J48.class, RandomTree.class, REPTree.class, NaiveBayesMultinomial.class);

  private Predictions() {}

  /** A copy of the rows without their labels, so that no classifier can look at them. */
  public static Instances withoutLabels(Instances data) {
    Instances blank = new Instances(data);
    blank.forEach(Instance::setClassMissing);
    return blank;
  }

  public static double[] flat(double[][] rows) {
    int width = rows.length == 0 ? 0 : rows[0].length;
    double[] flat = new double[rows.length * width];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(rows[i], 0, flat, i * width, width);
    }
    return flat;
  }

  public static double[][] inRows(double[] flat, int width) {
    double[][] rows = new double[flat.length / width][];
    Arrays.setAll(rows, i -> Arrays.copyOfRange(flat, i * width, (i + 1) * width));
    return rows;
  }

  /** A model to ask about other rows than the test set's. Some change as they predict, as IBk. */
  public static Classifier spare(Classifier model) throws Exception {
    return UNCHANGING.contains(model.getClass()) ? model : AbstractClassifier.makeCopy(model);
  }

  /** One distribution for each row, in a batch if the classifier prefers one. */
  public static double[][] of(Classifier classifier, Instances rows) throws Exception {
    if (classifier instanceof BatchPredictor
        && ((BatchPredictor) classifier).implementsMoreEfficientBatchPrediction()) {
      return ((BatchPredictor) classifier).distributionsForInstances(rows);
    }
    double[][] distributions = new double[rows.numInstances()][];
    for (int i = 0; i < distributions.length; i++) {
      distributions[i] = classifier.distributionForInstance(rows.instance(i));
    }
    return distributions;
  }

  /** Each member's distribution for each row, by row and then by member. */
  public static double[][][] byRow(Workers workers, Classifier[] members, Instances rows)
      throws Exception {
    double[][][] byRow = new double[rows.numInstances()][members.length][];
    workers.forEach(
        members.length,
        c -> {
          double[][] own = of(members[c], new Instances(rows));
          for (int i = 0; i < own.length; i++) {
            byRow[i][c] = own[i];
          }
        });
    return byRow;
  }

  /** The most probable class, the lowest among equals; -1 if all are zero, which abstains. */
  public static int ballot(double[] distribution) {
    return ballot(distribution, 0, distribution.length);
  }

  /** The ballot of a distribution that lies within a longer array. */
  public static int ballot(double[] values, int offset, int classes) {
    int best = -1;
    double top = 0;
    for (int k = 0; k < classes; k++) {
      if (values[offset + k] > top) {
        best = k;
        top = values[offset + k];
      }
    }
    return best;
  }
}
