package weka.classifiers.trees;

import gudel.fast.Columns;
import gudel.learn.ObliqueGrower;
import gudel.learn.OwnLearner;
import weka.core.OptionMetadata;

/** An unpruned random tree whose cuts are oblique. */
public final class ObliqueTree extends OwnLearner {

  // Saved models hold this number and the fields' names, and results.arff holds the number too.
  private static final long serialVersionUID = 1L;

  private int terms = 2;
  private int leastRows = 2;

  public static void main(String[] arguments) {
    runClassifier(new ObliqueTree(), arguments);
  }

  public String globalInfo() {
    return "An unpruned random tree for classes and numbers, as a member of a bag. Each cut adds or"
        + " subtracts a few standardised columns, and is drawn between two rows that differ.";
  }

  @OptionMetadata(
      displayName = "terms",
      description = "The number of columns in each cut. (default 2)",
      commandLineParamName = "T",
      commandLineParamSynopsis = "-T <num>",
      displayOrder = 1)
  public int getTerms() {
    return terms;
  }

  public void setTerms(int value) {
    terms = value;
  }

  @OptionMetadata(
      displayName = "leastRows",
      description = "The fewest different rows that are cut. (default 2)",
      commandLineParamName = "M",
      commandLineParamSynopsis = "-M <num>",
      displayOrder = 2)
  public int getLeastRows() {
    return leastRows;
  }

  public void setLeastRows(int value) {
    leastRows = value;
  }

  @Override
  protected void checkOptions() {
    require("-T", terms, 1, 100);
    require("-M", leastRows, 2, 1_000_000);
  }

  @Override
  public Model train(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    checkOptions();
    return new ObliqueGrower(data, drawn, weightOfRow, seed, terms).grow(leastRows);
  }
}
