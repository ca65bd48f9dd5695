package weka.classifiers.functions;

import gudel.fast.Columns;
import gudel.learn.Descent;
import gudel.learn.OwnLearner;
import weka.core.OptionMetadata;

/** A linear model plus one hidden layer. */
public final class NeuralNet extends OwnLearner {

  // Saved models hold this number and the fields' names, and results.arff holds the number too.
  private static final long serialVersionUID = 1L;

  private int steps = 60000;
  private double ridge = 3;
  private int hiddenUnits = 24;

  public static void main(String[] arguments) {
    runClassifier(new NeuralNet(), arguments);
  }

  public String globalInfo() {
    return "RidgeModel plus one hidden layer of rectified units, for classes and numbers. One"
        + " network depends much on its seed, so it is meant for a bag.";
  }

  @OptionMetadata(
      displayName = "steps",
      description = "The most steps, each of which takes one row. (default 60000)",
      commandLineParamName = "I",
      commandLineParamSynopsis = "-I <num>",
      displayOrder = 1)
  public int getSteps() {
    return steps;
  }

  public void setSteps(int value) {
    steps = value;
  }

  @OptionMetadata(
      displayName = "ridge",
      description = "The penalty on the squared weights. (default 3)",
      commandLineParamName = "R",
      commandLineParamSynopsis = "-R <num>",
      displayOrder = 2)
  public double getRidge() {
    return ridge;
  }

  public void setRidge(double value) {
    ridge = value;
  }

  @OptionMetadata(
      displayName = "hiddenUnits",
      description = "The size of the hidden layer. (default 24)",
      commandLineParamName = "H",
      commandLineParamSynopsis = "-H <num>",
      displayOrder = 3)
  public int getHiddenUnits() {
    return hiddenUnits;
  }

  public void setHiddenUnits(int value) {
    hiddenUnits = value;
  }

  @Override
  protected void checkOptions() {
    require("-H", hiddenUnits, 1, 10_000);
    require("-I", steps, 1, 1e9);
    require("-R", ridge, 0, 1e6);
  }

  @Override
  public Model train(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    checkOptions();
    return new Descent(data, drawn, weightOfRow, seed, hiddenUnits).train(steps, ridge);
  }
}
