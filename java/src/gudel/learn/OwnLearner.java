package gudel.learn;

import gudel.CompactMember;
import gudel.fast.Columns;
import gudel.fast.Learner;
import java.util.stream.IntStream;
import weka.classifiers.RandomizableClassifier;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** One of our learners as a Weka classifier. A subclass has its options, and trains. */
public abstract class OwnLearner extends RandomizableClassifier
    implements Learner, WeightedInstancesHandler {

  // Saved models hold this number, and the field's name.
  private static final long serialVersionUID = 1L;

  private CompactMember trained;

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.disableAll();
    for (Capability able :
        new Capability[] {
          Capability.NOMINAL_ATTRIBUTES, Capability.NUMERIC_ATTRIBUTES, Capability.DATE_ATTRIBUTES,
          Capability.MISSING_VALUES, Capability.NOMINAL_CLASS, Capability.NUMERIC_CLASS,
          Capability.MISSING_CLASS_VALUES
        }) {
      capabilities.enable(able);
    }
    capabilities.setMinimumNumberInstances(0);
    return capabilities;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    getCapabilities().testWithFail(data);
    Columns columns = new Columns(data);
    int[] rows = IntStream.range(0, data.size()).toArray();
    trained = new CompactMember(train(columns, rows, columns.weights, m_Seed));
  }

  /** What it has learned. */
  public CompactMember trained() {
    return trained;
  }

  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    return trained.distributionForInstance(instance);
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return true;
  }

  @Override
  public double[][] distributionsForInstances(Instances instances) throws Exception {
    return trained.distributionsForInstances(instances);
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + ": " + (trained == null ? "No model built yet." : trained);
  }

  /** Weka's setters by annotation hide a refusal's words, so the values are checked afterwards. */
  @Override
  public void setOptions(String[] options) throws Exception {
    super.setOptions(options);
    checkOptions();
  }

  protected abstract void checkOptions();

  protected static void require(String flag, double value, double least, double most) {
    if (!(least <= value && value <= most)) {
      String range = Utils.doubleToString(least, 6) + " to " + Utils.doubleToString(most, 6);
      throw new IllegalArgumentException(flag + " must be from " + range + ".");
    }
  }
}
