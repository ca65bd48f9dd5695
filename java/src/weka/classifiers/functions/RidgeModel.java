package weka.classifiers.functions;

import gudel.fast.Columns;
import gudel.learn.Descent;
import gudel.learn.OwnLearner;
import weka.core.OptionMetadata;

/** Logistic or linear regression, at a cost that does not grow with the rows. */
public final class RidgeModel extends OwnLearner {

  // Saved models hold this number and the fields' names, and results.arff holds the number too.
  private static final long serialVersionUID = 1L;

  private int steps = 20000;
  private double ridge = 1;

  public static void main(String[] arguments) {
    runClassifier(new RidgeModel(), arguments);
  }

  public String globalInfo() {
    return "Logistic regression for classes and linear regression for numbers, with a ridge, by"
        + " stochastic gradient descent. Columns are standardised and squeezed, so that a far-out"
        + " value cannot give a far-out prediction.";
  }

  @OptionMetadata(
      displayName = "steps",
      description = "The most steps, each of which takes one row. (default 20000)",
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
      description = "The penalty on the squared weights. (default 1)",
      commandLineParamName = "R",
      commandLineParamSynopsis = "-R <num>",
      displayOrder = 2)
  public double getRidge() {
    return ridge;
  }

  public void setRidge(double value) {
    ridge = value;
  }

  @Override
  protected void checkOptions() {
    require("-I", steps, 1, 1e9);
    require("-R", ridge, 0, 1e6);
  }

  @Override
  public Model train(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    checkOptions();
    return new Descent(data, drawn, weightOfRow, seed, 0).train(steps, ridge);
  }
}
