package weka.classifiers.trees;

import gudel.fast.Columns;
import gudel.learn.Booster;
import gudel.learn.OwnLearner;
import weka.core.OptionMetadata;

/** Gradient boosting of symmetric trees. */
public final class BoostedTrees extends OwnLearner {

  // Saved models hold this number and the fields' names, and results.arff holds the number too.
  private static final long serialVersionUID = 1L;

  private int rounds = 40;
  private int depth = 6;
  private double rate = 0.9;

  public static void main(String[] arguments) {
    runClassifier(new BoostedTrees(), arguments);
  }

  public String globalInfo() {
    return "Gradient boosting of symmetric trees on histograms, for classes and numbers. Each level"
        + " of a tree asks one question, chosen among a few random columns. The defaults take long"
        + " steps, which suits a member of a bag. Alone, it needs more rounds and a lower rate.";
  }

  @OptionMetadata(
      displayName = "rounds",
      description = "The number of trees. (default 40)",
      commandLineParamName = "I",
      commandLineParamSynopsis = "-I <num>",
      displayOrder = 1)
  public int getRounds() {
    return rounds;
  }

  public void setRounds(int value) {
    rounds = value;
  }

  @OptionMetadata(
      displayName = "depth",
      description = "The depth of each tree. (default 6)",
      commandLineParamName = "depth",
      commandLineParamSynopsis = "-depth <num>",
      displayOrder = 2)
  public int getDepth() {
    return depth;
  }

  public void setDepth(int value) {
    depth = value;
  }

  @OptionMetadata(
      displayName = "rate",
      description = "The share of Newton's step that a tree takes. (default 0.9)",
      commandLineParamName = "L",
      commandLineParamSynopsis = "-L <num>",
      displayOrder = 3)
  public double getRate() {
    return rate;
  }

  public void setRate(double value) {
    rate = value;
  }

  @Override
  protected void checkOptions() {
    require("-I", rounds, 1, 100_000);
    require("-depth", depth, 1, 12);
    require("-L", rate, 0.0001, 1);
  }

  @Override
  public Model train(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    checkOptions();
    return new Booster(data, drawn, weightOfRow, seed).boost(rounds, depth, rate);
  }
}
