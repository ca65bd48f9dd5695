package weka.classifiers.trees;

import gudel.fast.Columns;
import gudel.learn.OwnLearner;
import weka.core.Capabilities;
import weka.core.OptionMetadata;

/** The name and the options of a learner that LightGBM trains. Its members predict in Weka. */
public final class LeafwiseTrees extends OwnLearner {

  // Saved models hold this number and the field's name, and results.arff holds the number too.
  private static final long serialVersionUID = 1L;

  private boolean pairs;

  public String globalInfo() {
    return "Leaf-wise gradient boosting by LightGBM. Weka predicts with it, but only gudel fit and"
        + " gudel run can train it, as a learner of its own.";
  }

  @OptionMetadata(
      displayName = "pairs",
      description = "Also learn from pairs of columns, with random cuts.",
      commandLineParamName = "pairs",
      commandLineParamSynopsis = "-pairs",
      commandLineParamIsFlag = true)
  public boolean getPairs() {
    return pairs;
  }

  public void setPairs(boolean value) {
    pairs = value;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.enable(Capabilities.Capability.STRING_ATTRIBUTES);
    return capabilities;
  }

  @Override
  protected void checkOptions() {}

  @Override
  public Model train(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    throw new UnsupportedOperationException(globalInfo());
  }
}
