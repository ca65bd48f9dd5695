package gudel.bridge;

import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.Filter;

/** Weka's FilteredClassifier, with its seeds and resampling, showing what it passes inward. */
public final class OpenFilter extends FilteredClassifier {

  private static final long serialVersionUID = 1L;

  public OpenFilter(Filter template) throws Exception {
    setFilter(Filter.makeCopy(template));
  }

  /** The data as a classifier would get it. For checking, on an OpenFilter that is not trained. */
  public Instances preview(Instances data) throws Exception {
    return setUp(data, new Random(getSeed()));
  }

  /** Fits the filter and trains the classifier. From then on, rows can be passed through. */
  void train(Classifier inner, Instances data) throws Exception {
    setClassifier(inner);
    buildClassifier(data);
    m_Classifier = new Catcher();
  }

  /** The filtered row, or null if the filter removes it. */
  Instance pass(Instance row) throws Exception {
    Catcher catcher = (Catcher) m_Classifier;
    catcher.caught = null;
    distributionForInstance(row);
    return catcher.caught;
  }

  /** Stands in for the classifier, to catch the row that it would be asked about. */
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
      return new double[0];
    }
  }
}
