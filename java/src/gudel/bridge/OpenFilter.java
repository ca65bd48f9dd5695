package gudel.bridge;

import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.meta.FilteredClassifier;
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

  /** Fits the filter and trains the classifier. */
  Passage train(Classifier inner, Instances data) throws Exception {
    setClassifier(inner);
    buildClassifier(data);
    return new Passage(this, this);
  }
}
