package gudel.bridge;

import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.core.Instance;
import weka.core.Instances;

/** The way of a row through trained wrappers, such as FilteredClassifier, to the model inside. */
public final class Passage {

  private final Classifier outermost;
  private final Catcher catcher = new Catcher();

  /** Takes the model out of the innermost wrapper, after which the wrappers serve only this. */
  Passage(Classifier outermost, SingleClassifierEnhancer innermost) {
    this.outermost = outermost;
    innermost.setClassifier(catcher);
  }

  /** The row as the model would get it, or null if a filter removes it. */
  Instance pass(Instance row) throws Exception {
    catcher.caught = null;
    outermost.distributionForInstance(row);
    return catcher.caught;
  }

  /** Stands in for the model, to catch the row that it would be asked about. */
  private static final class Catcher extends AbstractClassifier {
    private static final long serialVersionUID = 1L;

    private transient Instance caught;

    @Override
    public void buildClassifier(Instances data) {
      throw new UnsupportedOperationException();
    }

    @Override
    public double[] distributionForInstance(Instance row) {
      caught = row;
      return new double[row.numClasses()];
    }
  }
}
