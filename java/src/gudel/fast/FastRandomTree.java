package gudel.fast;

import java.util.Random;
import weka.classifiers.trees.RandomTree;

/** Weka's RandomTree, for classes. */
final class FastRandomTree implements Learner {

  private final RandomTree options;

  FastRandomTree(RandomTree options) {
    this.options = options;
  }

  static boolean covers(RandomTree tree) {
    return tree.getNumFolds() <= 0
        && !tree.getAllowUnclassifiedInstances()
        && tree.getMinNum() >= 1;
  }

  @Override
  public Model train(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    Sample sample = Sample.labelled(data, drawn, weightOfRow);
    if (sample.size() == 0) {
      throw new IllegalArgumentException("None of the training rows has a class label.");
    }
    // Weka mixes the text of one row into the seed.
    int row = sample.rows[new Random(seed).nextInt(sample.size())];
    Random generator = new LoneRandom((long) data.textOf(row).hashCode() + seed);
    if (sample.isWholeIn(data)) {
      Sample merged = Sample.withCopies(sample.copies(data));
      RandomSplits splits = new WholeSplits(data, merged.size());
      return new RandomGrower(data, options, generator, splits).grow(merged);
    }
    RandomSplits splits = new ResortingSplits(data, sample.size());
    return new RandomGrower(data, options, generator, splits).grow(sample);
  }
}
