package gudel.bridge;

import gudel.Workers;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.misc.InputMappedClassifier;
import weka.core.Instances;

/** A trained model, taken out of any FilteredClassifier and InputMappedClassifier around it. */
public final class SavedModel {

  public final Classifier inner;

  /** Of the data that the model is to be shown. */
  public final Instances header;

  private final Passage passage;

  public SavedModel(Classifier model, Instances header) throws Exception {
    // Data is matched to the header by name and label, which is all that this wrapper would do.
    while (model instanceof InputMappedClassifier) {
      header = ((InputMappedClassifier) model).getModelHeader(header);
      model = ((InputMappedClassifier) model).getClassifier();
    }
    Classifier outermost = model;
    SingleClassifierEnhancer innermost = null;
    while (model instanceof FilteredClassifier || model instanceof InputMappedClassifier) {
      innermost = (SingleClassifierEnhancer) model;
      model = innermost.getClassifier();
    }
    inner = model;
    this.header = header;
    passage = innermost == null ? null : new Passage(outermost, innermost);
  }

  public StockCommittee committee(Workers workers, Instances test) throws Exception {
    return StockCommittee.inside(workers, inner, test, passage);
  }
}
